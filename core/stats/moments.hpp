// The mean and the spread of draws or runs.
#pragma once

#include <cstddef>
#include <span>

#include "metrics/metric.hpp"

namespace voxtally::stats {

/// Of the values that are not NaN.
struct Moments {
  explicit Moments(std::span<const double> values);

  std::size_t count = 0;
  double mean = kUndefined;
  double sd = kUndefined;
  bool all_equal = true;
};

}  // namespace voxtally::stats
