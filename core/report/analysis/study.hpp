// One task on one split, made ready for statistics: its metrics, its draws and its subgroups.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/thread_pool.hpp"
#include "evaluation/entries.hpp"
#include "evaluation/evidence.hpp"
#include "stats/bootstrap.hpp"
#include "stats/groups.hpp"

namespace voxtally::stats {

/// Gives all tasks of a dataset the same draws, which are made once.
class Sampler {
 public:
  Sampler(const StatisticsSpec& chosen, ThreadPool& threads) : settings(chosen), pool(threads) {}

  Resampler resampler(const TaskEntries& entries);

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

/// What is scored, where it does not follow from the task's kind.
struct Measures {
  /// The first ranks the models.
  std::vector<Metric> metrics{};
  /// The share of missed structures.
  std::optional<Metric> missed{};
  std::vector<Subgroup> strata{};
};

Measures measures_of(const TaskEntries& entries);

/// The arguments outlive it. There is at least one entrant.
struct Study {
  Study(const TaskEntries& task_entries, Measures measures, Sampler& sampler);
  Study(const TaskEntries& task_entries, Sampler& sampler)
      : Study(task_entries, measures_of(task_entries), sampler) {}

  [[nodiscard]] const Metric& ranking_metric() const { return metrics.front(); }
  [[nodiscard]] std::size_t aggregate() const { return outputs.size() - 1; }
  [[nodiscard]] bool too_small(std::size_t patient_count) const {
    return patient_count < static_cast<std::size_t>(settings.min_group);
  }
  [[nodiscard]] MetricFit fit(const Metric& metric, const Runs& runs) const {
    return MetricFit::of(metric, runs, rows, resampler, pool);
  }

  const TaskEntries& entries;
  const StatisticsSpec& settings;
  ThreadPool& pool;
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

/// One submission as the only entrant.
TaskEntries entries_of(const TaskEvidence& evidence);

/// Plain numbers as a table that estimators can read, with no case ids. NaN is a blank cell.
Column value_column(std::string class_name, std::string quantity, std::span<const double> values);
CaseTable value_table(std::vector<std::string> classes, std::vector<Column> columns);

}  // namespace voxtally::stats
