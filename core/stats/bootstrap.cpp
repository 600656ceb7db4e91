#include "stats/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/group_scores.hpp"

namespace voxtally::stats {
namespace {

// The weights of this many rows fit a core's own cache.
constexpr std::uint32_t kBlockRows = 1 << 15;

Partition partition_of(const Grouping& grouping, std::size_t row_count) {
  Partition partition{Rows(row_count), grouping.groups.size()};
  for (std::size_t group = 0; group < partition.groups; ++group) {
    for (const std::uint32_t row : grouping.groups[group].rows) partition.group_of_row[row] = group;
  }
  return partition;
}

std::span<double> slice(std::vector<double>& numbers, std::size_t index, std::size_t slices) {
  const std::size_t size = numbers.size() / slices;
  return std::span(numbers).subspan(index * size, size);
}

}  // namespace

std::vector<MetricFit> MetricFit::of(std::span<const Metric> metrics, RunTables tables,
                                     RowSpan rows, const Resampler& resampler, ThreadPool& pool) {
  std::vector<MetricFit> fits(metrics.size());
  for (MetricFit& fit : fits) {
    fit.runs_.resize(tables.size());
    fit.outputs_ = tables[0]->classes.size() + 1;
    fit.weightings_ = resampler.weightings();
    fit.draws_ = resampler.draw_count();
  }
  pool.for_each(metrics.size() * tables.size(), [&](std::size_t index) {
    const std::size_t metric = index / tables.size();
    MetricFit& fit = fits[metric];
    Run& run = fit.runs_[index % tables.size()];
    run.estimator = metrics[metric].prepare(*tables[index % tables.size()], rows);
    run.sums.resize(fit.weightings_ * run.estimator->sum_count() * kLanes);
    run.scores.resize(fit.weightings_ * fit.outputs_ * kLanes);
  });
  const bool large = !rows.empty() && rows.front() / kBlockRows != rows.back() / kBlockRows;
  if (large) sum_in_blocks(fits, metrics, tables, rows, resampler, pool);
  const auto is_left = [&](const MetricFit& fit) { return !large || !fit.is_summed(); };
  if (std::ranges::none_of(fits, is_left)) return fits;
  resampler.for_each_weighting(rows, pool, [&](std::size_t weighting, Weights weights) {
    for (MetricFit& fit : fits) {
      if (is_left(fit)) fit.evaluate(weighting, weights);
    }
  });
  return fits;
}

// Each sum is a pass over the weights, which in a large table would come from memory every time.
void MetricFit::sum_in_blocks(std::span<MetricFit> fits, std::span<const Metric> metrics,
                              RunTables tables, RowSpan rows, const Resampler& resampler,
                              ThreadPool& pool) {
  std::vector<MetricFit*> summed;
  std::vector<Metric> summed_metrics;
  for (std::size_t metric = 0; metric < fits.size(); ++metric) {
    if (!fits[metric].is_summed()) continue;
    summed.push_back(&fits[metric]);
    summed_metrics.push_back(metrics[metric]);
  }
  while (!rows.empty() && !summed.empty()) {
    const std::uint32_t past_row = (rows.front() / kBlockRows + 1) * kBlockRows;
    const std::size_t size = std::ranges::lower_bound(rows, past_row) - rows.begin();
    const std::vector<MetricFit> block =
        of(summed_metrics, tables, rows.first(size), resampler, pool);
    for (std::size_t at = 0; at < summed.size(); ++at)
      *summed[at] = summed[at]->combined(block[at], 1);
    rows = rows.subspan(size);
  }
}

MetricFit MetricFit::of(const Metric& metric, RunTables tables, RowSpan rows,
                        const Resampler& resampler, ThreadPool& pool) {
  return std::move(of(std::span(&metric, 1), tables, rows, resampler, pool)[0]);
}

void MetricFit::evaluate(std::size_t weighting, Weights weights) {
  for (Run& run : runs_) {
    const std::span<double> scores = slice(run.scores, weighting, weightings_);
    if (run.sums.empty()) {
      run.estimator->estimate(weights, scores);
    } else {
      run.estimator->add_up(weights, slice(run.sums, weighting, weightings_));
      run.estimator->from_sums(slice(run.sums, weighting, weightings_), scores);
    }
  }
}

double MetricFit::mean_over_runs(std::size_t index) const {
  if (runs_.size() == 1) return runs_[0].scores[index];
  double sum = 0;
  int count = 0;
  for (const Run& run : runs_) {
    if (std::isnan(run.scores[index])) continue;
    sum += run.scores[index];
    ++count;
  }
  return count > 0 ? sum / count : kUndefined;
}

Estimate MetricFit::estimate(std::size_t output) const {
  Estimate estimate{.value = mean_over_runs(output * kLanes)};
  if (runs_.size() > 1) {
    for (const Run& run : runs_) estimate.runs.push_back(run.scores[output * kLanes]);
  }
  estimate.draws.resize((weightings_ - 1) * kLanes);
  for (std::size_t weighting = 1; weighting < weightings_; ++weighting) {
    const std::size_t first = (weighting * outputs_ + output) * kLanes;
    double* const draws = &estimate.draws[(weighting - 1) * kLanes];
    if (runs_.size() == 1) {
      std::copy_n(&runs_[0].scores[first], kLanes, draws);
      continue;
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane) draws[lane] = mean_over_runs(first + lane);
  }
  if (draws_ > 0) estimate.draws.resize(draws_, estimate.draws.front());
  return estimate;
}

std::size_t MetricFit::defined_classes() const {
  std::size_t count = 0;
  for (std::size_t output = 0; output + 1 < outputs_; ++output) {
    count += std::isnan(mean_over_runs(output * kLanes)) ? 0 : 1;
  }
  return count;
}

MetricFit MetricFit::combined(const MetricFit& other, double sign) const {
  MetricFit result = *this;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    Run& run = result.runs_[index];
    const std::vector<double>& others = other.runs_[index].sums;
    for (std::size_t sum = 0; sum < run.sums.size(); ++sum) run.sums[sum] += sign * others.at(sum);
    for (std::size_t weighting = 0; weighting < weightings_; ++weighting) {
      run.estimator->from_sums(slice(run.sums, weighting, weightings_),
                               slice(run.scores, weighting, weightings_));
    }
  }
  return result;
}

MetricFit MetricFit::noise() const {
  MetricFit result = *this;
  for (Run& run : result.runs_) {
    for (std::size_t weighting = 0; weighting < weightings_; ++weighting) {
      run.estimator->noise(slice(run.sums, weighting, weightings_), slice(run.sums, 0, weightings_),
                           slice(run.scores, weighting, weightings_));
    }
  }
  return result;
}

MetricFit MetricFit::restricted(RowSpan rows, const Resampler& resampler, ThreadPool& pool) const {
  MetricFit result = *this;
  resampler.for_each_weighting(rows, pool, [&](std::size_t weighting, Weights weights) {
    result.evaluate(weighting, weights);
  });
  return result;
}

std::vector<MetricFit> MetricFit::by_group(std::span<const Grouping> groupings,
                                           const Resampler& resampler, ThreadPool& pool) const {
  std::vector<MetricFit> fits;
  if (groupings.empty() || dynamic_cast<const ScoresGroups*>(&estimator()) == nullptr) return fits;
  std::vector<Partition> partitions;
  for (const Grouping& grouping : groupings) {
    partitions.push_back(partition_of(grouping, resampler.row_count()));
    fits.insert(fits.end(), 2 * grouping.groups.size(), *this);
  }
  for (std::size_t run = 0; run < runs_.size(); ++run) {
    const GroupScores score_groups =
        dynamic_cast<const ScoresGroups&>(estimator(run)).by_group(partitions);
    const auto evaluate_all = [&](std::size_t weighting, Weights weights) {
      std::vector<double> scores(fits.size() * outputs_ * kLanes);
      score_groups(weights, scores);
      for (std::size_t index = 0; index < fits.size(); ++index) {
        std::ranges::copy(slice(scores, index, fits.size()),
                          slice(fits[index].runs_[run].scores, weighting, weightings_).begin());
      }
    };
    resampler.for_each_weighting(all_rows(resampler.row_count()), pool, evaluate_all);
  }
  return fits;
}

std::vector<double> case_values(const MetricFit& fit, const Metric& metric, std::size_t output,
                                std::size_t row_count) {
  for (std::size_t run = 0; run < fit.run_count(); ++run) {
    if (!fit.estimator(run).averages_cases()) return {};
  }
  std::vector<double> values(row_count, kUndefined);
  for (std::size_t row = 0; row < row_count; ++row) {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t run = 0; run < fit.run_count(); ++run) {
      const double value = fit.estimator(run).case_value(output, row);
      if (std::isnan(value)) continue;
      sum += value;
      ++count;
    }
    if (count == 0) continue;
    for (; metric.blank_is_best && count < fit.run_count(); ++count) sum += metric.best();
    values[row] = sum / static_cast<double>(count);
  }
  return values;
}

}  // namespace voxtally::stats
