#include "stats/moments.hpp"

#include <algorithm>
#include <cmath>

namespace voxtally::stats {

Moments::Moments(std::span<const double> values) {
  const auto first = std::ranges::find_if(values, [](double x) { return !std::isnan(x); });
  if (first == values.end()) return;
  // Measured from one of the values, equal values have a deviation of exactly 0.
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    sum += value - *first;
    squares += (value - *first) * (value - *first);
    all_equal &= value - *first == 0;
    ++count;
  }
  const auto size = static_cast<double>(count);
  mean = *first + sum / size;
  if (count > 1) sd = std::sqrt(std::max(0.0, squares - sum * sum / size) / (size - 1));
}

}  // namespace voxtally::stats
