// Lays a report out as HTML. Nothing is computed here.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/format.hpp"
#include "base/text.hpp"
#include "report/files.hpp"
#include "report/html_parts.hpp"
#include "report/view.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kWorstCases = 10;

html::Interval interval_of(const auto& score, std::string label = "") {
  return {std::move(label), score.value, score.interval.low, score.interval.high,
          score.interval.withheld};
}

int decimals_of(const MetricInfo& metric) { return metric.unit.empty() ? 3 : 2; }

std::string title_of(const MetricInfo& metric) {
  return metric.title + (metric.unit.empty() ? "" : formatted(" ({})", metric.unit));
}

std::string score_table(const TaskView& view) {
  html::Rows rows{{"Metric", "Score (95% interval)", "Better", "Cases", "Patients"}};
  std::string caveats;
  for (const auto& [metric, score, by_class] : view.metrics) {
    if (!metric.caveat.empty()) {
      caveats +=
          html::element(R"(p class="note")", formatted("{} {}.", metric.title, metric.caveat));
    }
    const std::string shown = html::show(interval_of(score.summary), decimals_of(metric));
    const char* better = metric.better == Direction::kHigher ? "higher" : "lower";
    rows.push_back({title_of(metric), score.reason.empty() ? shown : score.reason,
                    metric.descriptive == true ? "–" : better, std::to_string(*score.n),
                    std::to_string(*score.patients)});
  }
  return html::table("Scores", rows) + caveats;
}

std::string class_figures(const TaskReport& task, const TaskView& view) {
  html::Rows rows{{"Class"}};
  for (const std::string& name : task.classes) rows.push_back({name});
  std::string plot;
  for (const auto& [metric, score, by_class] : view.metrics) {
    if (by_class.empty()) continue;
    const int decimals = decimals_of(metric);
    std::vector<html::Interval> column;
    for (const ScoreRow& own : by_class) {
      column.push_back(interval_of(own.summary, own.class_name));
      rows[column.size()].push_back(html::show(column.back(), decimals));
    }
    if (plot.empty()) plot = html::forest_plot(title_of(metric) + " by class", column, decimals);
    rows[0].push_back(title_of(metric));
  }
  return rows[0].size() == 1 ? "" : plot + html::table("Scores by class", rows);
}

std::string subgroup_table(const TaskView& view) {
  html::Rows rows{{"Subgroup", "Metric", "Score", "Patients", "Gap to the rest", "p (Holm)"}};
  for (const auto& [group, score] : view.groups) {
    const bool tested = score.gap && std::isfinite(score.gap->p_holm);
    const std::string untested = group.too_small ? "too small to judge" : "–";
    rows.push_back({group.id, score.metric, html::show(interval_of(score.summary), 3),
                    std::to_string(*group.patients),
                    tested ? html::show(interval_of(*score.gap), 3) : untested,
                    tested ? formatted("{:.2g}", score.gap->p_holm) : "–"});
  }
  return rows.size() == 1 ? "" : html::table("Subgroups", rows);
}

/// By the first metric that has a value for each case.
std::string worst_cases(const TaskReport& task, const RunReport& run, const std::string& suffix) {
  for (const MetricInfo& metric : task.metrics) {
    const double sign = metric.better == Direction::kHigher ? 1 : -1;
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const CaseValues& list : run.case_values) {
      if (list.metric != metric.id || list.class_name != kAllClasses) continue;
      for (std::size_t row = 0; row < list.values.size(); ++row) {
        if (!std::isnan(list.values[row])) ranked.emplace_back(sign * list.values[row], row);
      }
    }
    if (ranked.empty()) continue;
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), kWorstCases));
    html::Rows rows{{"Case", title_of(metric)}};
    for (const auto& [value, row] : ranked) {
      rows.push_back({task.case_ids[row],
                      html::show({"", sign * value, kUndefined, kUndefined}, decimals_of(metric))});
    }
    return html::table("Worst cases" + suffix, rows);
  }
  return "";
}

std::string curve_plots(const RunReport& run, const std::string& suffix) {
  std::map<std::array<std::string, 2>, std::vector<html::Line>> by_axes;
  for (const Curve& curve : run.figures.curves) {
    by_axes[{curve.x_label, curve.y_label}].push_back({curve.class_name, curve.points});
  }
  std::string markup;
  for (const auto& [axes, lines] : by_axes) {
    markup += html::line_plot(formatted("{} by {}{}", axes[1], to_lower(axes[0]), suffix), axes[0],
                              axes[1], lines);
  }
  return markup;
}

std::string confusion_table(const TaskReport& task, const RunReport& run,
                            const std::string& suffix) {
  if (run.figures.confusion.empty()) return "";
  html::Rows rows{{"Reference \\ predicted"}};
  for (const std::string& name : task.classes) {
    rows[0].push_back(name);
    const std::vector<double>& counts = run.figures.confusion.at(rows.size() - 1);
    std::vector<std::string>& row = rows.emplace_back(1, name);
    for (const double count : counts) row.push_back(format_real(count));
  }
  return html::table("Confusion" + suffix, rows);
}

std::string provenance(const TaskReport& task, const TaskView& view) {
  html::Rows rows{{"missing predictions", task.conventions.missing}};
  for (const Setting& setting : view.settings) {
    if (!setting.text.empty() && setting.text != "[]") rows.push_back({setting.name, setting.text});
  }
  for (const auto& own : task.conventions.classes)
    rows.push_back({"class", class_text(own, task.conventions.in_pixels)});
  rows.push_back({"reference SHA-256", task.reference.sha256});
  for (const RunReport& run : task.runs) {
    const std::string name = run.name.empty() ? "prediction" : run.name;
    rows.push_back({name + " SHA-256", run.inputs.sha256});
    for (const auto& [rule, uses] : run.tallies) {
      rows.push_back({formatted("{}: {}", name, rule), std::to_string(uses)});
    }
  }
  return html::element("h3", "Conventions and inputs") + html::facts(rows);
}

std::string task_section(const TaskReport& task) {
  const TaskView view = view_of(task);
  const RunReport& first = task.runs.front();
  const std::string suffix = task.runs.size() > 1 ? ", run " + first.name : "";
  const std::string size =
      formatted("{} of {}; {}.", counted(task.cases, "case"), counted(task.patients, "patient"),
                counted(task.runs.size(), "run"));
  return html::element("h2", task.title) + html::element(R"(p class="note")", size) +
         score_table(view) + class_figures(task, view) + subgroup_table(view) +
         curve_plots(first, suffix) + confusion_table(task, first, suffix) +
         worst_cases(task, first, suffix) + provenance(task, view);
}

std::string composite_scores(const Report& report) {
  std::vector<html::Interval> rows;
  if (report.overall) rows.push_back(interval_of(report.overall->summary, "Overall"));
  for (const CompositeScore& category : report.categories) {
    rows.push_back(interval_of(category.summary, category.title));
  }
  return html::forest_plot("Scores across tasks", rows, 3);
}

std::string subject(const Report& report) {
  if (!report.benchmark) return "Predictions against their references.";
  const std::string& release = report.benchmark->release;
  return formatted("Split {}{}.{}", report.split->id, release.empty() ? "" : ", release " + release,
                   report.benchmark->synthetic ? " The data is synthetic." : "");
}

}  // namespace

std::string html_report(const Report& report) {
  const std::string title = report.benchmark ? report.benchmark->title : "Evaluation report";
  const std::string method =
      formatted("Scored by voxtally {}, with {} bootstrap draws of whole patients (seed {}).",
                report.evaluator, report.bootstrap.draws, report.bootstrap.seed);
  std::string body =
      html::element("h1", title) + html::element("p", formatted("{} {}", subject(report), method)) +
      html::element(R"(p class="note")",
                    "This is an engineering comparison, not a clinical evaluation.") +
      composite_scores(report);
  for (const TaskReport& task : report.tasks) body += task_section(task);
  return html::document(title, body);
}

}  // namespace voxtally
