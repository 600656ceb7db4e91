// The AUC of the cases outside each group, for all groups in one pass. The ordered pairs of the
// rest are those of everyone, less those with a member in the group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/lane_kernels.hpp"

namespace voxtally {

class AucOfRests {
 public:
  AucOfRests(const Column& ranked, std::span<const std::uint32_t> group_of_row, std::size_t groups);

  /// Writes `scores[group * stride + lane]`.
  void estimate(Weights weights, double* scores, std::size_t stride) const;

 private:
  std::vector<SidedEntry> entries_;
  std::size_t groups_;
};

}  // namespace voxtally
