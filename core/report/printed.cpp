#include "report/printed.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/tables/utf8.hpp"
#include "report/html_parts.hpp"
#include "report/view.hpp"

namespace voxtally {
namespace {

std::string latex_text(std::string_view text) {
  // Braces keep `[` and `*` from the `\\` before them, and the others from forming ligatures.
  constexpr std::pair<char, std::string_view> kNamed[] = {{'\\', R"(\textbackslash{})"},
                                                          {'~', R"(\textasciitilde{})"},
                                                          {'^', R"(\textasciicircum{})"},
                                                          {'<', R"(\textless{})"},
                                                          {'>', R"(\textgreater{})"},
                                                          {'|', R"(\textbar{})"},
                                                          {'"', R"(\texttt{\char34})"},
                                                          {'`', R"(\textasciigrave{})"},
                                                          {'[', "{[}"},
                                                          {'*', "{*}"},
                                                          {'-', "-{}"},
                                                          {'\'', "'{}"}};
  std::string escaped;
  for (const char letter : printable(text)) {
    const auto* named = std::ranges::find(kNamed, letter, [](auto pair) { return pair.first; });
    if (named != std::end(kNamed)) {
      escaped += named->second;
      continue;
    }
    if (std::string_view("{}$&#_%").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (std::size_t at = 0; (at = escaped.find(kNoBreakSpace, at)) != std::string::npos;) {
    escaped.replace(at, kNoBreakSpace.size(), "~");
  }
  return escaped;
}

/// Empty where there is only the header.
std::string tabular(std::string_view comment, const html::Rows& rows) {
  if (rows.size() < 2 || rows[0].size() < 2) return "";
  std::string out = formatted("% {}\n\\begin{{tabular}}{{l{}}}\n\\hline\n", printable(comment),
                              std::string(rows[0].size() - 1, 'r'));
  for (const std::vector<std::string>& row : rows) {
    std::vector<std::string> cells;
    for (const std::string& cell : row) cells.push_back(latex_text(cell));
    out += join(cells, " & ") + (&row == rows.data() ? " \\\\\n\\hline\n" : " \\\\\n");
  }
  return out + "\\hline\n\\end{tabular}\n\n";
}

html::Interval bounds_of(const stats::Summary& score, std::string label = "") {
  return {std::move(label), score.value, score.interval.low, score.interval.high};
}

std::string printed_score(const stats::Summary& score, const MetricInfo& metric) {
  return html::show(bounds_of(score), metric.unit.empty() ? 3 : 2);
}

std::string printed_title(const MetricInfo& metric) {
  return metric.unit.empty() ? metric.title : formatted("{} ({})", metric.title, metric.unit);
}

std::string task_tabulars(const TaskReport& task) {
  const TaskView view = view_of(task);
  html::Rows scores{{"Metric", "Score (95% interval)", "Cases"}};
  html::Rows classes{{"Class"}};
  for (const std::string& name : task.classes) classes.push_back({name});
  for (const MetricView& own : view.metrics) {
    scores.push_back({printed_title(own.metric), printed_score(own.score.summary, own.metric),
                      std::to_string(own.score.n.value_or(0))});
    if (!own.by_class.empty()) classes[0].push_back(printed_title(own.metric));
    for (std::size_t at = 0; at < own.by_class.size(); ++at) {
      classes[at + 1].push_back(printed_score(own.by_class[at].summary, own.metric));
    }
  }
  html::Rows groups{{"Subgroup", "Metric", "Score (95% interval)", "Cases"}};
  for (const GroupView& own : view.groups) {
    groups.push_back({own.group.id, own.score.metric, html::show(bounds_of(own.score.summary), 3),
                      std::to_string(own.score.n.value_or(0))});
  }
  std::vector<std::string> conventions{"missing " + task.conventions.missing};
  for (const Setting& setting : view.settings) {
    if (setting.text.empty() || setting.text == "[]") continue;
    conventions.push_back(setting.name + ' ' + setting.text);
  }
  return tabular(formatted("{}: {}", task.title, join(conventions, ", ")), scores) +
         tabular(task.title + " by class", classes) + tabular(task.title + " by subgroup", groups);
}

const MetricInfo& ranked_by(const TaskRanking& ranking) {
  return *std::ranges::find(ranking.metrics, ranking.metric, &MetricInfo::id);
}

html::Rows standing_rows(const TaskRanking& ranking) {
  const MetricInfo& metric = ranked_by(ranking);
  html::Rows rows{{"Model", "Rank", "Range of ranks", printed_title(metric), "Wins"}};
  for (const Standing& model : ranking.standings.models) {
    rows.push_back(
        {model.id, model.rank == 0 ? "" : std::to_string(model.rank),
         model.rank_low == 0 ? "" : formatted("{} to {}", model.rank_low, model.rank_high),
         printed_score(model.score, metric), std::to_string(model.wins)});
  }
  return rows;
}

std::string ranking_note(const TaskRanking& ranking) {
  return formatted("Ranked by {}, on {} of {}. Intervals are 95%.", ranking.standings.method,
                   counted(ranking.cases, "case"), counted(ranking.patients, "patient"));
}

}  // namespace

std::string latex_tables(const Report& report) {
  html::Rows across{{"Across tasks", "Score (95% interval)"}};
  for (const CompositeScore& own : report.composites()) {
    across.push_back({own.title, html::show(bounds_of(own.summary), 3)});
  }
  std::string out =
      report.benchmark && report.benchmark->synthetic ? "% The data is synthetic.\n" : "";
  for (const TaskReport& task : report.tasks) out += task_tabulars(task);
  return out + tabular("Scores across tasks", across);
}

std::string latex_tables(const TaskRanking& ranking) {
  return tabular(ranking_note(ranking), standing_rows(ranking));
}

std::string html_ranking(const TaskRanking& ranking) {
  std::vector<html::Interval> scores;
  for (const Standing& model : ranking.standings.models) {
    scores.push_back(bounds_of(model.score, model.id));
  }
  return html::document("Ranking",
                        html::element("h1", "Ranking") + html::element("p", ranking_note(ranking)) +
                            html::forest_plot(printed_title(ranked_by(ranking)), scores, 3) +
                            html::table("Standings", standing_rows(ranking)));
}

}  // namespace voxtally
