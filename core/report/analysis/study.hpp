// One task on one split, made ready for statistics: its metrics, its draws and its subgroups.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/thread_pool.hpp"
#include "evaluation/evaluation.hpp"
#include "stats/bootstrap.hpp"
#include "stats/groups.hpp"

namespace voxtally::stats {

/// Gives all tasks of a dataset the same draws, which are made once.
class Sampler {
 public:
  Sampler(const StatisticsSpec& chosen, ThreadPool& threads) : settings(chosen), pool(threads) {}

  Resampler resampler(const Evaluation& evaluation);

  const StatisticsSpec& settings;
  ThreadPool& pool;

 private:
  // Tasks on one dataset usually follow each other, so only the latest draws are kept.
  std::pair<std::string, std::size_t> dataset_and_size_;
  std::shared_ptr<const Draws> draws_;
};

struct Subgroup {
  std::vector<std::string> columns{};
  std::vector<std::string> values{};
  /// Its cases or, for a stratum, those that hold one of its items.
  Rows rows{};
  std::size_t patients = 0;
  /// Only for a stratum: a group of items within cases, such as small lesions.
  std::optional<Metric> stratum{};

  [[nodiscard]] std::string id() const { return group_id(columns, values); }
};

/// One table a run; never empty.
using Runs = std::vector<const CaseTable*>;

/// The arguments outlive it. There is at least one entry.
struct Study {
  Study(const Entries& entries, Sampler& sampler);

  [[nodiscard]] const Metric& ranking_metric() const { return metrics.front(); }
  [[nodiscard]] std::size_t aggregate() const { return outputs.size() - 1; }
  [[nodiscard]] bool too_small(std::size_t patient_count) const {
    return patient_count < static_cast<std::size_t>(settings.min_group);
  }
  [[nodiscard]] MetricFit fit(const Metric& metric, const Runs& tables) const {
    return MetricFit::of(metric, tables, rows, resampler, pool);
  }

  const Evaluation& evaluation;
  const StatisticsSpec& settings;
  ThreadPool& pool;
  /// By model.
  std::vector<std::string> ids;
  std::vector<Runs> runs;
  std::vector<Metric> metrics;
  std::optional<Metric> missed;
  /// The classes, then `kAllClasses`.
  std::vector<std::string> outputs;
  Resampler resampler;
  Rows rows;
  std::size_t patients;
  std::vector<Grouping> groupings;
  /// The groups of all groupings, then the strata.
  std::vector<Subgroup> subgroups;
  /// Whether subgroups are scored class by class, and not only in the aggregate.
  bool subgroups_by_class = true;
};

}  // namespace voxtally::stats
