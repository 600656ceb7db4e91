// A set of voxels as runs along the fastest axis, and the set operations on it.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

namespace voxtally {

/// The voxels [begin, end) of one row. Row (j, k) has the number j + k × shape[1].
struct Run {
  std::uint32_t row = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const Run&) const = default;
};

/// Runs in ascending order. None is empty, and no two of a row overlap or touch.
using Region = std::vector<Run>;

/// Adds a run that starts no earlier than the last one, joining the two where they meet.
inline void append_run(Region& region, Run run) {
  if (region.empty() || region.back().row != run.row || region.back().end < run.begin) {
    region.push_back(run);
  } else if (region.back().end < run.end) {
    region.back().end = run.end;
  }
}

std::uint64_t voxel_count(const Region& region);
std::uint64_t shared_voxel_count(const Region& left, const Region& right);

Region unite(const Region& left, const Region& right);
Region intersect(const Region& left, const Region& right);
Region subtract(const Region& kept, const Region& removed);

}  // namespace voxtally
