// A score together with its value in each run and each bootstrap draw. Means and differences of
// estimates are taken draw by draw, which is all that pairing and categories need.
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metrics/metric.hpp"
#include "stats/rank_tests.hpp"

namespace voxtally::stats {

/// At 95%.
struct Interval {
  double low = kUndefined;
  double high = kUndefined;
  /// Why a score that has draws has no interval.
  std::string withheld{};
};

struct Estimate {
  double value = kUndefined;
  /// Empty for one run.
  std::vector<double> runs{};
  std::vector<double> draws{};
  /// With none, the percentiles of the draws serve.
  std::optional<Interval> interval{};
  /// The values that it can take.
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
};

struct RunSpread {
  std::vector<double> values{};
  double sd = kUndefined;
  /// Student's, for the mean of the runs.
  Interval interval{};
  /// sqrt(sd² / runs + bootstrap variance), as UltraBench 2 has it.
  double se = kUndefined;
};

/// What is reported of an estimate.
struct Summary {
  double value = kUndefined;
  Interval interval{};
  double se = kUndefined;
  std::size_t undefined_draws = 0;
  std::optional<RunSpread> runs{};
};

Summary summarise(const Estimate& estimate);

/// Undefined wherever a part is. It has runs only where all parts have equally many.
Estimate mean_of_estimates(std::span<const Estimate* const> parts);
/// It has no runs, since those of two models are not paired.
Estimate difference_of(const Estimate& first, const Estimate& second);

/// Tests a difference against its bootstrap standard error, by Student's t for so many patients.
/// Counting draws instead would put a floor of 1/draws under the p-value.
PairedTest bootstrap_test(double difference, double se, std::size_t patients);

/// Of the values that are not NaN, with linear interpolation. NaN where there are none.
double quantile(std::vector<double> values, double share);

}  // namespace voxtally::stats
