// Metrics evaluated on some cases under every weighting: the point estimate and all draws.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "metrics/metric.hpp"
#include "stats/draws.hpp"
#include "stats/estimate.hpp"
#include "stats/groups.hpp"

namespace voxtally::stats {

using RunTables = std::span<const CaseTable* const>;

/// One metric of one model, with each run's scores under each weighting.
class MetricFit {
 public:
  /// One fit a metric. They share each weighting while it is in the cache.
  static std::vector<MetricFit> of(std::span<const Metric> metrics, RunTables tables, RowSpan rows,
                                   const Resampler& resampler, ThreadPool& pool);
  static MetricFit of(const Metric& metric, RunTables tables, RowSpan rows,
                      const Resampler& resampler, ThreadPool& pool);

  /// The mean of the runs in which the score is defined.
  [[nodiscard]] Estimate estimate(std::size_t output) const;
  [[nodiscard]] Estimate aggregate() const { return estimate(outputs_ - 1); }

  /// How many classes have a score.
  [[nodiscard]] std::size_t defined_classes() const;

  [[nodiscard]] std::size_t run_count() const { return runs_.size(); }
  [[nodiscard]] const Estimator& estimator(std::size_t run = 0) const {
    return *runs_[run].estimator;
  }
  [[nodiscard]] bool is_summed() const { return estimator().sum_count() > 0; }

  /// The fit with the sums of `other` added (`sign` 1) or taken away (-1). Both must be summed
  /// and laid out alike. Only the scores of the result are meaningful.
  [[nodiscard]] MetricFit combined(const MetricFit& other, double sign) const;
  /// For a score that grows with noise: what each draw's departure from the sample would score.
  [[nodiscard]] MetricFit noise() const;
  /// The scores on a part of this fit's rows, from its own estimators.
  [[nodiscard]] MetricFit restricted(RowSpan rows, const Resampler& resampler,
                                     ThreadPool& pool) const;
  /// For a fit of all rows, two fits a group: of its cases, then of all others. Empty unless the
  /// estimators have a shortcut for that. Only the scores of the results are meaningful.
  [[nodiscard]] std::vector<MetricFit> by_group(std::span<const Grouping> groupings,
                                                const Resampler& resampler, ThreadPool& pool) const;

 private:
  struct Run {
    std::shared_ptr<const Estimator> estimator;
    /// Weighting after weighting, each as the estimator writes it.
    std::vector<double> sums;
    std::vector<double> scores;
  };

  void evaluate(std::size_t weighting, Weights weights);
  /// Fills the summed ones among `fits`, one block of rows at a time.
  static void sum_in_blocks(std::span<MetricFit> fits, std::span<const Metric> metrics,
                            RunTables tables, RowSpan rows, const Resampler& resampler,
                            ThreadPool& pool);
  [[nodiscard]] double mean_over_runs(std::size_t index) const;

  std::vector<Run> runs_;
  std::size_t outputs_ = 0;
  std::size_t weightings_ = 0;
  std::size_t draws_ = 0;
};

/// Each case's own value, averaged over the runs; NaN where it has none. Empty where the metric is
/// no mean of such values.
std::vector<double> case_values(const MetricFit& fit, const Metric& metric, std::size_t output,
                                std::size_t row_count);

}  // namespace voxtally::stats
