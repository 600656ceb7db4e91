// Regions drawn from a rule, for tests of surfaces.
#pragma once

#include <array>
#include <cstdint>

#include "image/grid.hpp"
#include "image/region.hpp"

namespace voxtally::shapes {

using Index = std::array<int, 3>;

template <class Inside>
Region where(const Grid& grid, const Inside& inside) {
  Region region;
  const int height = static_cast<int>(grid.shape[1]);
  for (std::uint32_t row = 0; row < grid.shape[1] * grid.shape[2]; ++row) {
    for (std::uint32_t x = 0; x < grid.shape[0]; ++x) {
      if (inside(static_cast<int>(x), static_cast<int>(row) % height,
                 static_cast<int>(row) / height)) {
        append_run(region, {row, x, x + 1});
      }
    }
  }
  return region;
}

/// The voxels from `begin` up to but not including `end`.
inline Region block(const Grid& grid, const Index& begin, const Index& end) {
  Region region;
  for (int z = begin[2]; z < end[2]; ++z) {
    for (int y = begin[1]; y < end[1]; ++y) {
      region.push_back({y + z * grid.shape[1], static_cast<std::uint32_t>(begin[0]),
                        static_cast<std::uint32_t>(end[0])});
    }
  }
  return region;
}

}  // namespace voxtally::shapes
