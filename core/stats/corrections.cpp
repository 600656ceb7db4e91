#include "stats/corrections.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxtally::stats {

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<std::pair<double, std::size_t>> sorted;
  for (std::size_t index = 0; index < p_values.size(); ++index) {
    if (!std::isnan(p_values[index])) sorted.emplace_back(p_values[index], index);
  }
  std::ranges::sort(sorted);
  std::vector<double> adjusted(p_values.begin(), p_values.end());
  auto remaining = static_cast<double>(sorted.size());
  double highest = 0;
  for (const auto& [p, index] : sorted) {
    highest = std::clamp(p * remaining, highest, 1.0);
    adjusted[index] = highest;
    remaining -= 1;
  }
  return adjusted;
}

}  // namespace voxtally::stats
