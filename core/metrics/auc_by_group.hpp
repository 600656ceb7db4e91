// The AUC inside and outside each group, for all groups in one pass. The ordered pairs of the rest
// are those of everyone, less those with a member in the group. Reading weights in the order of
// confidence misses the cache on large tables, so all partitions share one reading.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/group_scores.hpp"
#include "metrics/lane_kernels.hpp"

namespace voxtally {

class AucByGroup {
 public:
  AucByGroup(const Column& ranked, std::span<const Partition> partitions);

  /// Writes `scores[2 * group * stride + lane]` for each group, and its rest `stride` further on.
  void estimate(Weights weights, double* scores, std::size_t stride) const;

 private:
  std::vector<SidedEntry> entries_;
  /// For each entry, its cell in each partition.
  std::vector<std::uint32_t> cells_;
  /// Where each partition's groups begin, and then their total.
  std::vector<std::size_t> first_groups_{0};
};

}  // namespace voxtally
