#include "report/analysis/study.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "tasks/registry.hpp"

namespace voxtally::stats {
namespace {

const CaseTable& first_table(const TaskEntries& entries) {
  return *entries.entrants.front().runs.front();
}

Subgroup stratum_group(Stratum stratum, const TaskEntries& entries) {
  const CaseTable& table = first_table(entries);
  Rows rows = all_rows(entries.cohort->case_ids.size());
  const auto estimator = stratum.metric.prepare(table, rows);
  std::erase_if(rows,
                [&](std::uint32_t row) { return !estimator->uses(table.classes.size(), row); });
  return {{stratum.attribute}, {stratum.value}, std::move(rows), 0, std::move(stratum.metric)};
}

}  // namespace

Resampler Sampler::resampler(const TaskEntries& entries) {
  const std::pair key(entries.task->dataset, entries.dataset_patients.size());
  if (settings.draws > 0 && (!draws_ || key != dataset_and_size_)) {
    draws_.reset();
    draws_ = std::make_shared<Draws>(key.second, settings, key.first);
    dataset_and_size_ = key;
  }
  return {draws_,
          draw_positions(entries.cohort->patients, entries.dataset_patients, settings.numeric_ids)};
}

Measures measures_of(const TaskEntries& entries) {
  const TaskSpec& spec = entries.task->spec;
  const TaskKind& kind = task_kind(spec.kind);
  Measures measures{.metrics = reported_metrics(spec, first_table(entries))};
  // Where none are listed, an entry with probabilities has more metrics than one with labels.
  for (const Entrant& entrant : entries.entrants) {
    if (!spec.metrics.empty() || !spec.of_benchmark) break;
    std::vector<Metric> own = reported_metrics(spec, *entrant.runs.front());
    if (own.size() > measures.metrics.size()) measures.metrics = std::move(own);
  }
  for (Metric& metric : kind.metrics(spec)) {
    if (metric.id == "missed") measures.missed = std::move(metric);
  }
  if (kind.strata != nullptr) {
    for (Stratum& stratum : kind.strata(spec, first_table(entries))) {
      measures.strata.push_back(stratum_group(std::move(stratum), entries));
    }
  }
  return measures;
}

Study::Study(const TaskEntries& task_entries, Measures measures, Sampler& sampler)
    : entries(task_entries),
      settings(sampler.settings),
      pool(sampler.pool),
      metrics(std::move(measures.metrics)),
      missed(std::move(measures.missed)),
      outputs(first_table(entries).classes),
      resampler(sampler.resampler(entries)),
      rows(all_rows(resampler.row_count())),
      patients(resampler.count_patients(rows)),
      groupings(group_cases(*entries.cohort, entries.task->subgroups)) {
  outputs.emplace_back(kAllClasses);
  for (const Grouping& grouping : groupings) {
    for (const Group& group : grouping.groups) {
      subgroups.push_back({grouping.columns, group.values, group.rows});
    }
  }
  for (Subgroup& stratum : measures.strata) subgroups.push_back(std::move(stratum));
  for (Subgroup& subgroup : subgroups) subgroup.patients = resampler.count_patients(subgroup.rows);
}

TaskEntries entries_of(const TaskEvidence& evidence) {
  Entrant entrant;
  for (const RunEvidence& run : evidence.runs) entrant.runs.push_back(&run.table);
  return {evidence.task, &evidence.cohort, evidence.dataset_patients, {std::move(entrant)}};
}

Column value_column(std::string class_name, std::string quantity, std::span<const double> values) {
  Column column{.class_name = std::move(class_name), .quantity = std::move(quantity)};
  for (const double value : values) {
    if (!std::isnan(value)) column.numbers.push_back(value);
    column.offsets.push_back(column.numbers.size());
  }
  return column;
}

CaseTable value_table(std::vector<std::string> classes, std::vector<Column> columns) {
  std::ranges::sort(columns, {}, [](const Column& column) {
    return std::tie(column.quantity, column.class_name);
  });
  return {.classes = std::move(classes), .columns = std::move(columns)};
}

}  // namespace voxtally::stats
