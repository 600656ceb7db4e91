#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "evaluation/imports/sheet_metrics.hpp"
#include "hosting/publish/imported_models.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

/// What would be the runs of predictions are here the tables of the metrics.
Source all_files(const SubmittedTask& sent) {
  Source tables{.name = sent.runs.front().source.name};
  for (const RunFiles& run : sent.runs) {
    tables.files.insert(tables.files.end(), run.source.files.begin(), run.source.files.end());
  }
  return tables;
}

/// By most of its values, so that one slip among fractions is an error and no change of unit.
bool is_in_percent(const ScoreSheet& sheet) {
  std::int64_t balance = 0;
  for (const auto& [id, values] : sheet.cases) {
    for (const double value : values) balance += value > 2 ? 1 : value > 0 ? -1 : 0;
  }
  return balance > 0;
}

void bring_into_range(ScoreSheet& sheet, const Metric& metric, Diagnostics& problems) {
  const double unit = metric.highest == 1 && is_in_percent(sheet) ? 100 : 1;
  Metric as_written = metric;
  as_written.lowest *= unit;
  as_written.highest *= unit;
  check_range(as_written, sheet, problems);
  for (auto& [id, values] : sheet.cases) {
    for (double& value : values) value = std::clamp(value / unit, metric.lowest, metric.highest);
  }
}

void name_classes(ScoreSheet& sheet, const TaskSpec& spec, Diagnostics& problems) {
  // The one column of a task with one class may be called anything, such as dice.
  const bool lone = spec.classes.size() == 1 && sheet.classes.size() == 1;
  std::set<std::string> seen;
  for (std::size_t column = sheet.classes.size(); column-- > 0;) {
    std::string& name = sheet.classes[column];
    const ClassSpec* declared = spec.find_class(name);
    if (lone) declared = spec.classes.data();
    if (declared != nullptr) name = declared->name;
    if (declared == nullptr && !spec.classes.empty()) {
      problems.warn(
          {.code = "not-a-score",
           .file = sheet.file_name,
           .message = formatted("The column '{}' is no class of the task, and is left out.", name),
           .remedy = formatted("Name it one of {}.", list_some(spec.class_names()))});
      const auto offset = static_cast<std::ptrdiff_t>(column);
      for (auto& [id, values] : sheet.cases) values.erase(values.begin() + offset);
      sheet.classes.erase(sheet.classes.begin() + offset);
    } else if (!seen.insert(to_lower(name)).second) {
      problems.add({.code = "ambiguous-columns",
                    .file = sheet.file_name,
                    .message = formatted("Two columns hold the class {}.", name),
                    .remedy = "Keep one of the two."});
    }
  }
}

}  // namespace

std::vector<Metric> imported_metrics(const Task& task) {
  const TaskSpec& spec = task.spec;
  return spec.metrics.empty() ? task_kind(spec.kind).metrics(spec)
                              : named_metrics(spec, spec.metrics);
}

Sheets read_entry_sheets(const std::string& id, const SubmittedTask& sent, Diagnostics& warnings) {
  const std::vector<Metric> metrics = imported_metrics(*sent.task);
  const auto metric_named = [&](const std::string& name) {
    return std::ranges::find(metrics, known_metric(name).value_or(Metric{}).id, &Metric::id);
  };
  const auto is_wanted = [&](const std::string& name) {
    return metric_named(name) != metrics.end();
  };
  const ModelFiles model{id, all_files(sent)};
  Diagnostics problems;
  Sheets sheets;
  for (auto& [name, sheet] : read_sheets(model, is_wanted, problems)) {
    const Metric& metric = *metric_named(name);
    name_classes(sheet, sent.task->spec, problems);
    bring_into_range(sheet, metric, problems);
    if (sheets.try_emplace(metric.id, sheet).second) continue;
    problems.add({.code = "repeated-metric",
                  .file = sheet.file_name,
                  .message = formatted("{} has another table of {}.", id, metric.id),
                  .remedy = "Keep one table for each metric."});
  }
  problems.throw_if_errors();
  for (Problem& warning : problems.problems()) warnings.add(std::move(warning));
  if (sheets.contains(metrics.front().id)) return sheets;
  fail({.code = "missing-metric",
        .file = model.files.name,
        .message = formatted("There is no {}.csv, and the task ranks by it.", metrics.front().id),
        .remedy = "Add it."});
}

}  // namespace voxtally
