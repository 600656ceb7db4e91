#include "stats/suspects.hpp"

#include <algorithm>
#include <cmath>

#include "stats/estimate.hpp"

namespace voxtally::stats {
namespace {

struct Habit {
  Habit(std::span<const double> values, Direction better) {
    const std::vector<double> own(values.begin(), values.end());
    median = quantile(own, 0.5);
    const double lower = quantile(own, 0.25);
    const double upper = quantile(own, 0.75);
    // Tukey's far fence finds the outliers of a steady model, but would take a trifle for one. An
    // erratic model has its fence out of range, so half its median counts as far too.
    const double reach = 3 * (upper - lower);
    if (better == Direction::kHigher) {
      const double fence = std::min(lower - reach, median - std::abs(median) / 4);
      limit = median > 0 ? std::max(fence, median / 2) : fence;
    } else {
      limit = std::max(upper + reach, median + std::abs(median));
    }
  }

  double median;
  // Values beyond it are far from the usual.
  double limit;
};

}  // namespace

std::vector<Suspect> find_suspects(std::span<const std::span<const double>> values,
                                   const Metric& metric) {
  if (values.size() < kLeastWitnesses) return {};
  std::vector<Habit> habits;
  for (const std::span<const double> own : values) habits.emplace_back(own, metric.better);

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
      usual.push_back(habits[model].median);
      const double limit = habits[model].limit;
      failing += (metric.better == Direction::kHigher ? value < limit : value > limit) ? 1 : 0;
    }
    if (failing < kLeastWitnesses || 5 * failing < 4 * here.size()) continue;
    suspects.push_back({row, failing, here.size(), quantile(here, 0.5), quantile(usual, 0.5)});
  }
  return suspects;
}

}  // namespace voxtally::stats
