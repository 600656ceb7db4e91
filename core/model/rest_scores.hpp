// A shortcut that an estimator may offer for subgroup gaps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "model/metric.hpp"

namespace voxtally {

/// Writes the scores of the cases outside each group, at
/// `[(group * outputs + output) * kLanes + lane]`.
using RestScores = std::function<void(Weights weights, std::span<double> scores)>;

/// For an estimator of all rows that can score the rest of every group in one pass.
class ScoresRests {
 public:
  /// `group_of_row` is below `groups` everywhere. The estimator outlives the result.
  [[nodiscard]] virtual RestScores rests(std::span<const std::uint32_t> group_of_row,
                                         std::size_t groups) const = 0;

 protected:
  ~ScoresRests() = default;
};

}  // namespace voxtally
