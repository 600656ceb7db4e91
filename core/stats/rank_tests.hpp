// Tests that read only the order of values. Each chooses between its exact distribution and the
// normal approximation as SciPy 1.18 does by default.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/metric.hpp"

namespace voxtally::stats {

/// The two one-sided p-values of a paired test. NaN where there was nothing to test.
struct PairedTest {
  double p_greater = kUndefined;
  double p_less = kUndefined;
  std::size_t pairs = 0;

  [[nodiscard]] double two_sided() const { return std::min(2 * std::min(p_greater, p_less), 1.0); }
};

/// Wilcoxon's signed-rank test. Zeros are dropped and ties share their mean rank. It is exact up
/// to 50 pairs with neither and up to 13 with either, and has no continuity correction. With all
/// differences zero, both p-values are 1.
PairedTest wilcoxon(std::span<const double> differences);

/// Ranks from 1, with ties at their mean. NaN takes no part and keeps the rank NaN.
struct MidRanks {
  explicit MidRanks(std::span<const double> values);

  std::vector<double> ranks;
  std::size_t count = 0;
  /// The sum of t³ - t over runs of t equal values.
  double ties = 0;
};

/// The two-sided Mann–Whitney test of the values at `members` against all the others. It is exact
/// where there are no ties and one side has at most 8 values, and else corrected for continuity.
double mann_whitney(const MidRanks& pooled, std::span<const std::uint32_t> members);
double mann_whitney(std::span<const double> first, std::span<const double> second);

/// The Kruskal–Wallis test, corrected for ties. NaN with one group, or where all values are equal.
double kruskal_wallis(std::span<const std::vector<double>> groups);

}  // namespace voxtally::stats
