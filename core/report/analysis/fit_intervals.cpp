#include "report/analysis/fit_intervals.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/portable_math.hpp"
#include "stats/corrections.hpp"
#include "stats/intervals.hpp"
#include "stats/moments.hpp"
#include "stats/proportions.hpp"

namespace voxtally::stats {
namespace {

bool rests_on_too_few(const Study& study, const Estimator& estimator, std::size_t patients,
                      bool is_plain_share) {
  // With two, t is 12.7 and the draws show next to nothing. Wilson's interval needs neither.
  if (patients < (is_plain_share ? 2U : 3U)) return true;
  // An interval's width would count the patients of a private split's rare class.
  if (patients < std::min(study.evaluation.least_shown_patients, study.patients)) return true;
  // No draw reaches past the sample, so that must be likely to reach past the quantile.
  const std::optional<double> tail = estimator.tail();
  return tail && static_cast<double>(patients) * portable_log(1 - *tail) > portable_log(kAlpha);
}

// A class with no interval of its own may lie anywhere in the range. Nothing where that has no end.
std::optional<Interval> interval_over_classes(std::span<const Estimate> estimates) {
  std::vector<Estimate> unsure;
  unsure.reserve(estimates.size());
  std::vector<const Estimate*> parts;
  for (const Estimate& own : estimates.first(estimates.size() - 1)) {
    if (std::isnan(own.value)) continue;
    parts.push_back(&own);
    if (own.interval->withheld.empty()) continue;
    if (!std::isfinite(own.highest - own.lowest)) return std::nullopt;
    parts.back() = &unsure.emplace_back(own);
    unsure.back().interval = {own.lowest, own.highest};
  }
  if (parts.size() < 2) return std::nullopt;
  return interval_of_mean(estimates.back().value, parts);
}

}  // namespace

std::optional<Proportion> independent_share(const MetricFit& fit, std::size_t output, double value,
                                            const Support& support) {
  if (fit.run_count() > 1 || !fit.estimator().proportion(output) || support.cases == 0 ||
      support.cases != support.patients) {
    return std::nullopt;
  }
  const auto trials = static_cast<double>(support.cases);
  return Proportion{std::round(value * trials), trials};
}

std::vector<Estimate> estimates_of(const Study& study, const Metric& metric, const MetricFit& fit,
                                   std::span<const Support> supports) {
  std::vector<Estimate> estimates;
  for (std::size_t output = 0; output < supports.size(); ++output) {
    estimates.push_back(fit.estimate(output));
  }
  if (study.settings.draws == 0 || study.settings.intervals == "percentile") return estimates;

  const Estimator& estimator = fit.estimator();
  const auto noise = estimator.grows_with_noise() ? std::optional(fit.noise()) : std::nullopt;
  for (std::size_t output = 0; output < supports.size(); ++output) {
    Estimate& estimate = estimates[output];
    // Another tool's scores may lie a little outside the range, by rounding.
    estimate.lowest = std::min(metric.lowest, estimate.value);
    estimate.highest = std::max(metric.highest, estimate.value);
    estimate.interval = Interval();
    if (std::isnan(estimate.value)) continue;
    const std::size_t patients = supports[output].informative;
    const auto share = independent_share(fit, output, estimate.value, supports[output]);
    if (rests_on_too_few(study, estimator, patients, share.has_value())) {
      estimate.interval->withheld = kTooFewPatients;
    } else if (share) {
      estimate.interval = wilson(*share);
    } else {
      const bool by_classes = output == study.aggregate() && estimator.averages_classes() && !noise;
      estimate.interval = by_classes ? interval_over_classes(estimates) : std::nullopt;
      if (!estimate.interval) estimate.interval = adjusted_interval(estimate, metric, patients);
    }
    if (double& low = estimate.interval->low; noise && !std::isnan(low)) {
      low = std::max(estimate.lowest, low - Moments(noise->estimate(output).draws).mean);
    }
  }
  return estimates;
}

WholeFit::WholeFit(const Study& study, const Metric& metric, MetricFit fitted)
    : fit(std::move(fitted)) {
  usages = study.pool.map(study.outputs.size(),
                          [&](std::size_t output) { return Usage(fit, output, study.resampler); });
  std::vector<Support> supports;
  for (const Usage& usage : usages) supports.push_back(usage.whole());
  estimates = estimates_of(study, metric, fit, supports);
}

}  // namespace voxtally::stats
