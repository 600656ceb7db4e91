#include "cli/score_table.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/terminal.hpp"
#include "evaluation/describe.hpp"
#include "report/report.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t kOptionsAlwaysShown = 3;
constexpr std::size_t kHashDigits = 12;

std::string show(const Json& number) { return show_score(number_or_undefined(number)); }

std::string show_interval(const Json& estimate) {
  if (show(estimate.at("low")) == "-") return "";
  return formatted("{} to {}", show(estimate.at("low")), show(estimate.at("high")));
}

std::string show_runs(const Json& estimate) {
  if (!estimate.contains("runs")) return "";
  std::vector<std::string> values;
  for (const Json& value : estimate.at("runs").at("values")) values.push_back(show(value));
  const std::string error = show(estimate.at("runs").at("se"));
  return join(values, " ") + (error == "-" ? "" : formatted(" (SE {})", error));
}

std::string heading(const Metric& metric) {
  return metric.unit.empty() ? metric.id : formatted("{} ({})", metric.id, metric.unit);
}

/// Leaves out the columns that have nothing under their heading, and a table that has no row.
void print_filled(Rows rows) {
  if (rows.size() < 2) return;
  for (std::size_t column = rows.front().size(); column-- > 0;) {
    const auto filled = [&](const std::vector<std::string>& row) { return !row[column].empty(); };
    if (std::any_of(rows.begin() + 1, rows.end(), filled)) continue;
    for (std::vector<std::string>& row : rows) row.erase(std::next(row.begin(), column));
  }
  print_line();
  print_table(rows);
}

std::string conventions_line(const TaskSpec& spec) {
  const Json conventions = describe_conventions(spec);
  const Options usual = default_spec(task_kind(spec.kind)).options;
  std::vector<std::string> parts;
  for (const auto& [name, value] : conventions.at("options").items()) {
    const bool changed = spec.options.values.at(name) != usual.values.at(name);
    if (parts.size() >= kOptionsAlwaysShown && !changed) continue;
    const std::string shown = value.is_string() ? value.get<std::string>() : dump_json(value);
    parts.push_back(formatted("{} {}", name, trim(shown)));
  }
  if (!conventions.at("classes").empty()) parts.emplace_back("some set by class");
  parts.push_back("missing " + conventions.at("missing").get<std::string>());
  return join(parts, ", ");
}

void print_heading(const TaskEvidence& task) {
  print_line(
      formatted("{}: {}, {}{}", task.task->title, counted(task.cohort.case_ids.size(), "case"),
                counted(patient_count(task.cohort), "patient"),
                task.runs.size() > 1 ? formatted(", mean of {} runs", task.runs.size()) : ""));
  print_line("Conventions: " + conventions_line(task.task->spec));
  std::vector<std::string> hashes;
  std::map<std::string, std::uint64_t> uses;
  for (const RunEvidence& run : task.runs) {
    hashes.push_back(run.inputs.sha256.substr(0, kHashDigits));
    for (const auto& [rule, count] : run.table.tallies) uses[rule] += count;
  }
  print_line(formatted("SHA-256: reference {}, prediction {}",
                       task.reference.sha256.substr(0, kHashDigits), join(hashes, " ")));
  for (const auto& [rule, count] : uses) {
    print_line(formatted("Rule {}: applied {}", rule, counted(count, "time")));
  }
}

/// The scores of subgroup "all", by class and metric.
using ScoreIndex = std::map<std::pair<std::string, std::string>, const Json*>;

Rows aggregate_rows(const ScoreIndex& scores, std::span<const Metric> metrics) {
  Rows rows{{"metric", "value", "95% interval", "n", "runs", "note"}};
  for (const Metric& metric : metrics) {
    const auto found = scores.find({std::string(kAllClasses), metric.id});
    if (found == scores.end()) continue;
    const Json& score = *found->second;
    std::string note = score.value("reason", "");
    if (note.empty() && score.contains("undefined_draws")) {
      note = "undefined in " + counted(score.at("undefined_draws"), "draw");
    }
    rows.push_back({heading(metric), show(score.at("value")), show_interval(score),
                    score.at("n").dump(), show_runs(score), note});
  }
  return rows;
}

Rows class_rows(const ScoreIndex& scores, std::span<const Metric> metrics,
                const std::vector<std::string>& classes) {
  Rows rows{{"class", "n"}};
  for (const Metric& metric : metrics) rows.front().push_back(metric.id);
  for (const std::string& name : classes) {
    std::vector<std::string>& row = rows.emplace_back(std::vector<std::string>{name, ""});
    for (const Metric& metric : metrics) {
      const auto found = scores.find({name, metric.id});
      const bool shown = found != scores.end() && !metric.descriptive;
      row.push_back(shown ? show(found->second->at("value")) : "");
      if (shown && row[1].empty()) row[1] = found->second->at("n").dump();
    }
  }
  return rows;
}

Rows subgroup_rows(const Json& analysis) {
  std::map<std::string, const Json*> first_scores;
  for (const Json& score : analysis.at("scores")) {
    if (score.at("class") == kAllClasses) first_scores.try_emplace(score.at("subgroup"), &score);
  }
  Rows rows{{"subgroup", "metric", "value", "95% interval", "patients", "gap", "p (Holm)", "note"}};
  for (const Json& group : analysis.at("subgroups")) {
    const auto found = first_scores.find(group.at("id"));
    if (found == first_scores.end()) continue;
    const Json& score = *found->second;
    const Json gap = score.value("gap", Json::object());
    rows.push_back({group.at("id"), score.at("metric"), show(score.at("value")),
                    show_interval(score), score.at("patients").dump(),
                    show(gap.value("value", Json())), show(gap.value("p_holm", Json())),
                    group.at("too_small") == true ? "too small to judge" : ""});
  }
  return rows;
}

void print_task(const TaskEvidence& task, const Json& analysis, bool by_class) {
  ScoreIndex scores;
  for (const Json& score : analysis.at("scores")) {
    if (score.at("subgroup") == "all") scores[{score.at("class"), score.at("metric")}] = &score;
  }
  const std::vector<Metric> metrics = task_metrics(task);
  const std::vector<std::string>& classes = task.runs.front().table.classes;
  print_heading(task);
  if (by_class && classes.size() > 1) print_filled(class_rows(scores, metrics, classes));
  print_filled(aggregate_rows(scores, metrics));
  print_filled(subgroup_rows(analysis));
  if (analysis.at("worst_groups").empty()) return;
  const Json& worst = analysis.at("worst_groups").at(0);
  print_line(formatted("Worst group: {} (p {}, corrected for {})", worst.value("subgroup", ""),
                       show(worst.at("p_holm")), counted(worst.at("searched"), "group")));
}

Rows combined_rows(const Json& analysis) {
  Json scores = analysis.at("categories");
  if (!analysis.at("overall").is_null()) scores.push_back(analysis.at("overall"));
  Rows rows{{"across tasks", "value", "95% interval", "runs", "note"}};
  for (const Json& score : scores) {
    const std::size_t missing = score.at("missing_tasks").size();
    rows.push_back({score.at("title"), show(score.at("value")), show_interval(score),
                    show_runs(score), missing > 0 ? "lacks " + counted(missing, "task") : ""});
  }
  return rows;
}

}  // namespace

void print_scores(const Evidence& evidence, const Json& analysis) {
  const Benchmark& benchmark = *evidence.benchmark;
  if (!benchmark.id.empty()) {
    print_line(formatted("{}, release {}, split {}{}", benchmark.title, benchmark.release,
                         evidence.split.id, benchmark.synthetic ? " (synthetic data)" : ""));
  }
  // Beyond a few tasks, the classes would bury the scores; the files have them.
  const bool by_class = evidence.tasks.size() <= 4;
  for (std::size_t index = 0; index < evidence.tasks.size(); ++index) {
    if (!benchmark.id.empty()) print_line();
    print_task(evidence.tasks[index], analysis.at("tasks").at(index), by_class);
  }
  print_filled(combined_rows(analysis));
}

}  // namespace voxtally
