// The scores of one fit, class by class, each with the interval that its patients allow.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "report/analysis/study.hpp"
#include "stats/support.hpp"

namespace voxtally::stats {

/// The counts, where Wilson's interval serves: for a plain share of independent cases in one run.
std::optional<Proportion> independent_share(const MetricFit& fit, std::size_t output, double value,
                                            const Support& support);

/// By output. `supports` are those of the fit's rows.
std::vector<Estimate> estimates_of(const Study& study, const Metric& metric, const MetricFit& fit,
                                   std::span<const Support> supports);

/// A metric on all cases.
struct WholeFit {
  WholeFit(const Study& study, const Metric& metric, MetricFit fitted);
  WholeFit(const Study& study, const Metric& metric, const Runs& runs)
      : WholeFit(study, metric, study.fit(metric, runs)) {}

  MetricFit fit;
  /// By output.
  std::vector<Usage> usages;
  std::vector<Estimate> estimates;
};

}  // namespace voxtally::stats
