// The weighted distances from one surface to another, and their order statistics.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "measure/surface/areas.hpp"
#include "measure/surface/tile.hpp"

namespace voxtally::surface {

struct Sample {
  double squared_mm;
  double weight;
};

/// The elements of one plane that are measured singly. Planes are never joined into one list, so
/// that the threads which found them also pay for their memory.
struct FarElements {
  std::vector<Tile> tiles{};
  /// For each point of the tiles, in order. It weighs `areas[code]`.
  std::vector<std::uint8_t> codes{};
  std::vector<double> squared_mm{};
};

struct Distances {
  /// Elements that share a distance, as one sample.
  std::vector<Sample> grouped{};
  std::vector<FarElements> planes{};
  const Areas* areas = nullptr;

  /// Visits the planes from `first` up to `end`. The grouped elements precede plane 0.
  template <class Visit>
  [[gnu::always_inline]] void for_each(std::size_t first, std::size_t end,
                                       const Visit& visit) const {
    if (first == 0) {
      for (const Sample& sample : grouped) visit(sample);
    }
    for (const FarElements& plane : std::span(planes).subspan(first, end - first)) {
      const double* squared_mm = plane.squared_mm.data();
      for (const std::uint8_t code : plane.codes) visit(Sample{*squared_mm++, (*areas)[code]});
    }
  }
};

/// The least distance such that the elements no farther away weigh at least `weight`, or the
/// largest distance where all of them weigh less.
double distance_at_weight(std::span<const Distances> parts, double weight, ThreadPool& pool);

}  // namespace voxtally::surface
