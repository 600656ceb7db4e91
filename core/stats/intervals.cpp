#include "stats/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "base/portable_math.hpp"
#include "stats/corrections.hpp"
#include "stats/distributions.hpp"
#include "stats/moments.hpp"

namespace voxtally::stats {
namespace {

constexpr double kSquaredZ = kNormalCritical * kNormalCritical;
// Agresti and Coull add as many to each side of a proportion.
constexpr double kUnseenPatients = 2;

// Weighted means of equal values differ by rounding.
bool has_spread(const Moments& moments) { return moments.sd > 1e-12 * std::abs(moments.mean); }

// A report needs it for thousands of scores, but for few numbers of patients.
double critical_for(std::size_t patients) {
  thread_local std::map<std::size_t, double> known;
  const auto [found, is_new] = known.try_emplace(patients);
  if (is_new) found->second = student_critical(kAlpha / 2, static_cast<double>(patients - 1));
  return found->second;
}

double skewness(std::span<const double> draws, const Moments& moments) {
  double cubes = 0;
  for (const double draw : draws) {
    const double deviation = draw - moments.mean;
    if (!std::isnan(draw)) cubes += deviation * deviation * deviation;
  }
  return cubes / static_cast<double>(moments.count) / (moments.sd * moments.sd * moments.sd);
}

void reach(Interval& interval, double low, double high) {
  interval.low = std::min(interval.low, low);
  interval.high = std::max(interval.high, high);
}

// Near an end of its range a score's spread shrinks, so the truth may be further from that end than
// the sample's own spread suggests.
void allow_for_range(Interval& interval, double value, double half_width, const Metric& metric) {
  const double height = value - metric.lowest;
  if (!std::isfinite(height) || height <= 0 || value >= metric.highest) return;
  if (!std::isfinite(metric.highest)) {
    // Student's interval for the logarithm.
    reach(interval, value, metric.lowest + height * portable_exp(half_width / height));
    return;
  }
  // Wilson's interval, for the number of trials that would be as precise.
  const double range = metric.highest - metric.lowest;
  const double pull = half_width * half_width / (height * (metric.highest - value));
  const double centre = metric.lowest + (height + pull * range / 2) / (1 + pull);
  const double arm =
      std::sqrt(half_width * half_width + pull * pull * range * range / 4) / (1 + pull);
  reach(interval, centre - arm, centre + arm);
}

bool is_share(const Metric& metric) {
  return metric.lowest == 0 && (metric.highest == 1 || metric.unit == "%");
}

struct Term {
  const Estimate* part;
  double weight;
};

Interval interval_of_sum(double value, std::span<const Term> terms) {
  if (std::isnan(value)) return {};
  // For each end: the sum of the parts' deviations by draw, each scaled to the arm of its interval.
  std::array<std::vector<double>, 2> deviations;
  deviations.fill(std::vector<double>(terms[0].part->draws.size()));
  std::array<double, 2> squares{};
  for (const auto& [part, weight] : terms) {
    const Interval& own = *part->interval;
    if (std::isnan(own.low)) return own;
    std::array arms{weight * (part->value - own.low), weight * (own.high - part->value)};
    if (weight < 0) std::swap(arms[0], arms[1]);
    const Moments moments(part->draws);
    if (!has_spread(moments)) {
      for (const std::size_t end : {0, 1}) squares[end] += arms[end] * arms[end];
      continue;
    }
    const double length = moments.sd * std::sqrt(static_cast<double>(moments.count - 1));
    for (double& arm : arms) arm /= length;
    for (std::size_t draw = 0; draw < deviations[0].size(); ++draw) {
      if (std::isnan(part->draws[draw])) continue;
      const double deviation = part->draws[draw] - moments.mean;
      for (const std::size_t end : {0, 1}) deviations[end][draw] += arms[end] * deviation;
    }
  }
  for (const std::size_t end : {0, 1}) {
    for (const double deviation : deviations[end]) squares[end] += deviation * deviation;
  }
  const Interval interval{value - std::sqrt(squares[0]), value + std::sqrt(squares[1])};
  return interval.low < interval.high ? interval : Interval{.withheld = kNoSpread};
}

}  // namespace

Interval adjusted_interval(const Estimate& estimate, const Metric& metric, std::size_t patients) {
  const Moments moments(estimate.draws);
  if (moments.count < 2) return {};
  const double value = estimate.value;
  const auto size = static_cast<double>(patients);
  const bool spread = has_spread(moments);
  if (!spread && !is_share(metric)) return {.withheld = kNoSpread};

  Interval interval{value, value};
  if (spread) {
    // The draws' variance is that of the sample, which is (n - 1) / n of the population's.
    const double se = moments.sd * std::sqrt(size / (size - 1));
    const double half_width = critical_for(patients) * se;
    // The first term of the Cornish-Fisher expansion of t lengthens the side of the longer tail.
    const double shift = skewness(estimate.draws, moments) * (2 * kSquaredZ + 1) / 6 * se;
    interval = {value - half_width + std::min(shift, 0.0),
                value + half_width + std::max(shift, 0.0)};
    allow_for_range(interval, value, half_width, metric);
  }
  if (is_share(metric)) {
    // A small sample often holds no failure at all. Where all patients agree, this is Wilson's.
    const double unseen = spread ? kUnseenPatients : kSquaredZ;
    const double weight = unseen / (size + unseen);
    reach(interval, value - weight * value, value + weight * (metric.highest - value));
  }
  return {std::max(interval.low, estimate.lowest), std::min(interval.high, estimate.highest)};
}

Interval interval_of_mean(double mean, std::span<const Estimate* const> parts) {
  if (parts.size() == 1) return *parts[0]->interval;
  std::vector<Term> terms;
  for (const Estimate* part : parts) terms.push_back({part, 1 / static_cast<double>(parts.size())});
  Interval interval = interval_of_sum(mean, terms);
  if (std::isnan(interval.low)) return interval;
  // Rounding must not carry an end past the range.
  interval.low = std::max(interval.low, std::ranges::min(parts, {}, &Estimate::lowest)->lowest);
  interval.high = std::min(interval.high, std::ranges::max(parts, {}, &Estimate::highest)->highest);
  return interval;
}

Interval interval_of_difference(const Estimate& first, const Estimate& second) {
  return interval_of_sum(first.value - second.value,
                         std::array{Term{&first, 1}, Term{&second, -1}});
}

}  // namespace voxtally::stats
