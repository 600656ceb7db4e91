// A shortcut that an estimator may offer for subgroups and their gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "metrics/metric.hpp"

namespace voxtally {

/// One way to put every row in exactly one group.
struct Partition {
  /// Below `groups` everywhere.
  std::vector<std::uint32_t> group_of_row{};
  std::size_t groups = 0;
};

/// Writes two sets of scores a group, laid out as an estimator's: of its cases, then of all others.
/// The groups of one partition follow those of the one before.
using GroupScores = std::function<void(Weights weights, std::span<double> scores)>;

/// For an estimator of all rows that can score every group and its rest in one pass.
class ScoresGroups {
 public:
  /// The estimator outlives the result.
  [[nodiscard]] virtual GroupScores by_group(std::span<const Partition> partitions) const = 0;

 protected:
  ~ScoresGroups() = default;
};

}  // namespace voxtally
