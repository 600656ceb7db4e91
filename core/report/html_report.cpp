#include "report/html_report.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "metrics/metric.hpp"
#include "report/html_parts.hpp"
#include "report/report.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kWorstCases = 10;

std::string word(const Json& object, const char* key) { return object.at(key).get<std::string>(); }

/// A text as it is, and any other value as JSON.
std::string plain(const Json& value) {
  return value.is_string() ? value.get<std::string>() : std::string(trim(dump_json(value)));
}

html::Interval interval_of(const Json& score, std::string label = "") {
  return {std::move(label), number_or_undefined(score.at("value")),
          number_or_undefined(score.at("low")), number_or_undefined(score.at("high"))};
}

int decimals_of(const Json& metric) { return word(metric, "unit").empty() ? 3 : 2; }

std::string title_of(const Json& metric) {
  const std::string unit = word(metric, "unit");
  return word(metric, "title") + (unit.empty() ? "" : formatted(" ({})", unit));
}

/// A task's scores on all cases, by metric and class.
class WholeScores {
 public:
  explicit WholeScores(const Json& task) {
    for (const Json& score : task.at("scores")) {
      if (word(score, "subgroup") != "all") break;
      scores_.try_emplace({word(score, "metric"), word(score, "class")}, &score);
    }
  }

  /// Null where the metric has no such score.
  [[nodiscard]] const Json* find(const Json& metric, const std::string& class_name) const {
    const auto found = scores_.find({word(metric, "id"), class_name});
    return found == scores_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::array<std::string, 2>, const Json*> scores_;
};

std::string score_table(const Json& task, const WholeScores& scores) {
  html::Rows rows{{"Metric", "Score (95% interval)", "Better", "Cases", "Patients"}};
  for (const Json& metric : task.at("metrics")) {
    const Json* score = scores.find(metric, "all");
    if (score == nullptr) continue;
    const std::string shown = html::show(interval_of(*score), decimals_of(metric));
    rows.push_back({title_of(metric), score->value("reason", shown),
                    metric.at("descriptive") == true ? "–" : word(metric, "better"),
                    plain(score->at("n")), plain(score->at("patients"))});
  }
  return html::table("Scores", rows);
}

std::string class_figures(const Json& task, const WholeScores& scores) {
  if (task.at("classes").size() < 2) return "";
  html::Rows rows{{"Class"}};
  for (const Json& name : task.at("classes")) rows.push_back({plain(name)});
  std::string plot;
  for (const Json& metric : task.at("metrics")) {
    std::vector<html::Interval> column;
    for (const Json& name : task.at("classes")) {
      const Json* score = scores.find(metric, plain(name));
      if (score != nullptr) column.push_back(interval_of(*score, plain(name)));
    }
    if (column.size() + 1 != rows.size()) continue;
    const int decimals = decimals_of(metric);
    if (plot.empty()) plot = html::forest_plot(title_of(metric) + " by class", column, decimals);
    rows[0].push_back(title_of(metric));
    for (std::size_t row = 0; row < column.size(); ++row) {
      rows[row + 1].push_back(html::show(column[row], decimals));
    }
  }
  return rows[0].size() == 1 ? "" : plot + html::table("Scores by class", rows);
}

std::string subgroup_table(const Json& task) {
  html::Rows rows{{"Subgroup", "Metric", "Score", "Patients", "Gap to the rest", "p (Holm)"}};
  for (const Json& group : task.at("subgroups")) {
    const Json& scores = task.at("scores");
    const auto score = std::find_if(scores.begin(), scores.end(), [&](const Json& any) {
      const bool ranks = any.at("metric") == task.at("metrics").at(0).at("id");
      return any.at("subgroup") == group.at("id") && any.at("class") == "all" &&
             (ranks || group.at("of") == "items");
    });
    if (score == scores.end()) continue;
    const bool tested =
        score->contains("gap") && std::isfinite(number_or_undefined(score->at("gap").at("p_holm")));
    const std::string untested = group.at("too_small") == true ? "too small to judge" : "–";
    rows.push_back(
        {word(group, "id"), word(*score, "metric"), html::show(interval_of(*score), 3),
         plain(group.at("patients")),
         tested ? html::show(interval_of(score->at("gap")), 3) : untested,
         tested ? formatted("{:.2g}", number_or_undefined(score->at("gap").at("p_holm"))) : "–"});
  }
  return rows.size() == 1 ? "" : html::table("Subgroups", rows);
}

/// By the first metric that has a value for each case.
std::string worst_cases(const Json& task, const Json& run, const std::string& suffix) {
  for (const Json& metric : task.at("metrics")) {
    const double sign = metric.at("better") == "higher" ? 1 : -1;
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const Json& list : run.at("case_values")) {
      if (list.at("metric") != metric.at("id") || word(list, "class") != "all") continue;
      for (std::size_t row = 0; row < list.at("values").size(); ++row) {
        const double value = number_or_undefined(list.at("values").at(row));
        if (!std::isnan(value)) ranked.emplace_back(sign * value, row);
      }
    }
    if (ranked.empty()) continue;
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), kWorstCases));
    html::Rows rows{{"Case", title_of(metric)}};
    for (const auto& [value, row] : ranked) {
      rows.push_back({plain(task.at("case_ids").at(row)),
                      html::show({"", sign * value, kUndefined, kUndefined}, decimals_of(metric))});
    }
    return html::table("Worst cases" + suffix, rows);
  }
  return "";
}

std::string curve_plots(const Json& run, const std::string& suffix) {
  std::map<std::array<std::string, 2>, std::vector<html::Line>> by_axes;
  for (const Json& curve : run.at("curves")) {
    by_axes[{word(curve, "x_label"), word(curve, "y_label")}].push_back(
        {word(curve, "class"), curve.at("points").get<Points>()});
  }
  std::string markup;
  for (const auto& [axes, lines] : by_axes) {
    markup += html::line_plot(formatted("{} by {}{}", axes[1], to_lower(axes[0]), suffix), axes[0],
                              axes[1], lines);
  }
  return markup;
}

std::string confusion_table(const Json& task, const Json& run, const std::string& suffix) {
  if (run.at("confusion").empty()) return "";
  html::Rows rows{{"Reference \\ predicted"}};
  for (const Json& name : task.at("classes")) {
    rows[0].push_back(plain(name));
    const Json& counts = run.at("confusion").at(rows.size() - 1);
    std::vector<std::string>& row = rows.emplace_back(1, plain(name));
    for (const Json& count : counts) row.push_back(format_real(number_or_undefined(count)));
  }
  return html::table("Confusion" + suffix, rows);
}

std::string provenance(const Json& task) {
  const Json& conventions = task.at("conventions");
  html::Rows rows{{"missing predictions", word(conventions, "missing")}};
  for (const auto& option : conventions.at("options").items()) {
    const std::string value = plain(option.value());
    if (!value.empty() && value != "[]") rows.push_back({option.key(), value});
  }
  for (const Json& own : conventions.at("classes")) rows.push_back({"class", plain(own)});
  rows.push_back({"reference SHA-256", word(task.at("reference"), "sha256")});
  for (const Json& run : task.at("runs")) {
    const std::string name = word(run, "name").empty() ? "prediction" : word(run, "name");
    rows.push_back({name + " SHA-256", word(run.at("inputs"), "sha256")});
    for (const auto& rule : run.at("tallies").items()) {
      rows.push_back({formatted("{}: {}", name, rule.key()), plain(rule.value())});
    }
  }
  return html::element("h3", "Conventions and inputs") + html::facts(rows);
}

std::string task_section(const Json& task) {
  const Json& runs = task.at("runs");
  const Json& first = runs.at(0);
  const WholeScores scores(task);
  const std::string suffix = runs.size() > 1 ? ", run " + word(first, "name") : "";
  const std::string size =
      formatted("{} of {}; {}.", counted(task.at("cases"), "case"),
                counted(task.at("patients"), "patient"), counted(runs.size(), "run"));
  return html::element("h2", word(task, "title")) + html::element(R"(p class="note")", size) +
         score_table(task, scores) + class_figures(task, scores) + subgroup_table(task) +
         curve_plots(first, suffix) + confusion_table(task, first, suffix) +
         worst_cases(task, first, suffix) + provenance(task);
}

std::string combined_scores(const Json& report) {
  std::vector<html::Interval> rows;
  if (report.at("overall").is_object())
    rows.push_back(interval_of(report.at("overall"), "Overall"));
  for (const Json& category : report.at("categories")) {
    rows.push_back(interval_of(category, word(category, "title")));
  }
  return html::forest_plot("Scores across tasks", rows, 3);
}

std::string subject(const Json& report) {
  const Json& benchmark = report.at("benchmark");
  if (benchmark.is_null()) return "Predictions against their references.";
  const std::string release = word(benchmark, "release");
  return formatted("Split {}{}.{}", word(report.at("split"), "id"),
                   release.empty() ? "" : ", release " + release,
                   benchmark.at("synthetic") == true ? " The data is synthetic." : "");
}

}  // namespace

std::string html_report(const Json& report) {
  const Json& benchmark = report.at("benchmark");
  const std::string title = benchmark.is_null() ? "Evaluation report" : word(benchmark, "title");
  const std::string method =
      formatted("Scored by voxtally {}, with {} bootstrap draws of whole patients (seed {}).",
                word(report, "evaluator"), plain(report.at("bootstrap").at("draws")),
                plain(report.at("bootstrap").at("seed")));
  std::string body =
      html::element("h1", title) + html::element("p", formatted("{} {}", subject(report), method)) +
      html::element(R"(p class="note")",
                    "This is an engineering comparison, not a clinical evaluation.") +
      combined_scores(report);
  for (const Json& task : report.at("tasks")) body += task_section(task);
  return html::document(title, body);
}

}  // namespace voxtally
