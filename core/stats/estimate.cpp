#include "stats/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "stats/corrections.hpp"
#include "stats/distributions.hpp"
#include "stats/intervals.hpp"
#include "stats/moments.hpp"

namespace voxtally::stats {
namespace {

// The value at a fractional position of `values` if they were sorted.
double at_position(std::vector<double>& values, double position) {
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return *below + (*std::min_element(below + 1, values.end()) - *below) * fraction;
}

// The 2.5th percentile of `sign` times the draws. It nearly always lies 1.5 deviations or more
// below the mean, and selecting among only those few draws is several times faster.
double lower_end(std::span<const double> draws, const Moments& moments, double sign) {
  const double position = kAlpha / 2 * static_cast<double>(moments.count - 1);
  const double cut = sign * moments.mean - 1.5 * moments.sd;
  std::vector<double> tail;
  for (const double draw : draws) {
    if (sign * draw < cut) tail.push_back(sign * draw);
  }
  if (static_cast<double>(tail.size()) < position + 2) {
    tail.clear();
    for (const double draw : draws) {
      if (!std::isnan(draw)) tail.push_back(sign * draw);
    }
  }
  return at_position(tail, position);
}

RunSpread spread_of_runs(const Estimate& estimate, double bootstrap_se) {
  const Moments moments(estimate.runs);
  RunSpread spread{.values = estimate.runs, .sd = moments.sd};
  if (moments.count < 2) return spread;
  const auto runs = static_cast<double>(moments.count);
  const double half_width = student_critical(kAlpha / 2, runs - 1) * moments.sd / std::sqrt(runs);
  spread.interval = {std::max(estimate.lowest, moments.mean - half_width),
                     std::min(estimate.highest, moments.mean + half_width)};
  spread.se = std::sqrt(moments.sd * moments.sd / runs + bootstrap_se * bootstrap_se);
  return spread;
}

std::vector<double> mean_by_position(std::span<const Estimate* const> parts,
                                     std::vector<double> Estimate::* list) {
  std::vector<double> means((parts[0]->*list).size());
  for (const Estimate* part : parts) {
    if ((part->*list).size() != means.size()) return {};
    for (std::size_t index = 0; index < means.size(); ++index) means[index] += (part->*list)[index];
  }
  for (double& mean : means) mean /= static_cast<double>(parts.size());
  return means;
}

}  // namespace

Summary summarise(const Estimate& estimate) {
  Summary summary{.value = estimate.value};
  if (std::isnan(estimate.value)) return summary;
  const Moments moments(estimate.draws);
  summary.undefined_draws = estimate.draws.size() - moments.count;
  summary.se = moments.sd;
  if (estimate.interval) {
    summary.interval = *estimate.interval;
    if (!summary.interval.withheld.empty() && moments.all_equal) summary.se = kUndefined;
  } else if (moments.count > 0 && moments.all_equal) {
    // Adding zero turns -0 into 0.
    summary.interval = {moments.mean + 0.0, moments.mean + 0.0};
  } else if (moments.count > 0) {
    summary.interval = {lower_end(estimate.draws, moments, 1) + 0.0,
                        -lower_end(estimate.draws, moments, -1) + 0.0};
  }
  if (!estimate.runs.empty()) summary.runs = spread_of_runs(estimate, summary.se);
  return summary;
}

Estimate mean_of_estimates(std::span<const Estimate* const> parts) {
  if (parts.empty()) return {};
  const auto mean_of = [&](double Estimate::* number) {
    double sum = 0;
    for (const Estimate* part : parts) sum += part->*number;
    return sum / static_cast<double>(parts.size());
  };
  Estimate mean{.value = mean_of(&Estimate::value),
                .runs = mean_by_position(parts, &Estimate::runs),
                .draws = mean_by_position(parts, &Estimate::draws),
                .lowest = mean_of(&Estimate::lowest),
                .highest = mean_of(&Estimate::highest)};
  if (parts[0]->interval) mean.interval = interval_of_mean(mean.value, parts);
  return mean;
}

Estimate difference_of(const Estimate& first, const Estimate& second) {
  Estimate difference{.value = first.value - second.value};
  difference.draws.resize(std::min(first.draws.size(), second.draws.size()));
  for (std::size_t draw = 0; draw < difference.draws.size(); ++draw) {
    difference.draws[draw] = first.draws[draw] - second.draws[draw];
  }
  if (first.interval && second.interval)
    difference.interval = interval_of_difference(first, second);
  return difference;
}

PairedTest bootstrap_test(double difference, double se, std::size_t patients) {
  if (std::isnan(difference) || std::isnan(se) || patients < 2) return {.pairs = patients};
  if (difference == 0 && se == 0) return {1, 1, patients};
  const auto size = static_cast<double>(patients);
  // The bootstrap's variance is that of the sample, which is (n - 1) / n of the population's.
  const double t = std::abs(difference) / (se * std::sqrt(size / (size - 1)));
  // The sign test's floor: n patients all favour one model by chance with probability 2^-n.
  const double all_agree = std::ldexp(1.0, -static_cast<int>(std::min(size, 1100.0)));
  const double tail = std::max(student_tail(t, size - 1), all_agree);
  if (difference > 0) return {tail, 1 - tail, patients};
  return {1 - tail, tail, patients};
}

double quantile(std::vector<double> values, double share) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return kUndefined;
  return at_position(values, share * static_cast<double>(values.size() - 1));
}

}  // namespace voxtally::stats
