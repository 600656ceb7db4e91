#include "stats/suspects.hpp"

#include <algorithm>
#include <cmath>

#include "stats/estimate.hpp"

namespace voxtally::stats {
namespace {

struct UsualScore {
  UsualScore(std::span<const double> values, Direction better) {
    const std::vector<double> own(values.begin(), values.end());
    median = quantile(own, 0.5);
    const double lower = quantile(own, 0.25);
    const double upper = quantile(own, 0.75);
    // The limit is Tukey's far fence, within bounds. For a steady model the fence lies too near
    // the median to mean a failure, and for an erratic one it lies outside the metric's range.
    const double reach = 3 * (upper - lower);
    if (better == Direction::kHigher) {
      const double fence = std::min(lower - reach, median - std::abs(median) / 4);
      limit = median > 0 ? std::max(fence, median / 2) : fence;
    } else {
      limit = std::max(upper + reach, median + std::abs(median));
    }
  }

  double median;
  // A value beyond it counts as a failure.
  double limit;
};

}  // namespace

std::vector<Suspect> find_suspects(std::span<const std::span<const double>> values,
                                   const Metric& metric) {
  if (values.size() < kLeastFailingModels) return {};
  std::vector<UsualScore> usual_scores;
  for (const std::span<const double> own : values) usual_scores.emplace_back(own, metric.better);

  std::vector<Suspect> suspects;
  std::vector<double> here;
  std::vector<double> usual;
  for (std::uint32_t row = 0; row < values[0].size(); ++row) {
    here.clear();
    usual.clear();
    std::size_t failing = 0;
    for (std::size_t model = 0; model < values.size(); ++model) {
      double value = values[model][row];
      if (std::isnan(value) && metric.blank_is_best) value = metric.best();
      if (std::isnan(value)) continue;
      here.push_back(value);
      usual.push_back(usual_scores[model].median);
      const double limit = usual_scores[model].limit;
      failing += (metric.better == Direction::kHigher ? value < limit : value > limit) ? 1 : 0;
    }
    if (failing < kLeastFailingModels || 5 * failing < 4 * here.size()) continue;
    suspects.push_back({row, failing, here.size(), quantile(here, 0.5), quantile(usual, 0.5)});
  }
  return suspects;
}

}  // namespace voxtally::stats
