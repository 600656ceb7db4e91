// Intervals that keep their coverage with few patients, skewed values and rare classes.
// docs/statistics.md gives the methods and their measured coverage.
#pragma once

#include <cstddef>
#include <span>

#include "stats/estimate.hpp"

namespace voxtally::stats {

/// The reasons for no interval. Private boards publish them, so they hold no count and no name.
inline constexpr const char* kTooFewPatients = "too few patients";
inline constexpr const char* kNoSpread = "no spread between patients";

/// From the draws of a score that rests on so many patients, at least two.
Interval adjusted_interval(const Estimate& estimate, const Metric& metric, std::size_t patients);

/// These recover the variance of each part from the ends of its own interval, and the parts'
/// correlation from their draws (MOVER; Zou and Donner, 2008). Every part has an `interval`, and
/// where one is withheld, so is the result.
Interval interval_of_mean(double mean, std::span<const Estimate* const> parts);
Interval interval_of_difference(const Estimate& first, const Estimate& second);

}  // namespace voxtally::stats
