#include "cli/rank_table.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/terminal.hpp"
#include "report/report.hpp"

namespace voxtally {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostSuspectsShown = 10;

std::string score(const Json& value) { return show_score(number_or_undefined(value)); }
std::string whole(const Json& value) { return value.is_null() ? "-" : value.dump(); }
std::string word(const Json& value) { return value.get<std::string>(); }
std::string listed(const Json& names) { return list_some(names.get<Names>()); }

std::string percent(const Json& share) {
  return share.is_null() ? "-" : formatted("{:.1f}%", 100 * share.get<double>());
}

std::string chance(const Json& p) {
  if (p.is_null()) return "-";
  return p < 1e-300 ? "<1e-300" : formatted("{:.2g}", p.get<double>());
}

std::string method_name(const Json& method) {
  if (method == "wins") return "significant wins";
  return method == "mean_rank" ? "mean rank" : word(method);
}

Names models_where(const Json& models, const char* pointer, const Json& value) {
  Names ids;
  for (const Json& model : models) {
    if (model.at(Json::json_pointer(pointer)) == value) ids.push_back(word(model.at("id")));
  }
  return ids;
}

bool coverage_differs(const Json& ranking) {
  return ranking.at("cases") != ranking.at("models")[0].at("coverage").at("of");
}

void print_standings(const Json& ranking) {
  const Json& method = ranking.at("method");
  const bool own_statistic = method != "mean" && method != "wins";
  const bool intervals = !ranking.at("models")[0].at("rank_low").is_null();
  std::vector<Names> rows{{"rank", "model", word(ranking.at("metric"))}};
  const auto add = [&](const Names& cells) {
    rows.back().insert(rows.back().end(), cells.begin(), cells.end());
  };
  if (intervals) add({"95% interval", "ranks", "first"});
  if (own_statistic) add({method_name(method)});
  add({"wins"});
  if (coverage_differs(ranking)) add({"cases", "on those"});

  for (const Json& model : ranking.at("models")) {
    const Json& estimate = model.at("score");
    const Json& coverage = model.at("coverage");
    rows.push_back({whole(model.at("rank")) + (model.at("tied_with_leader") == true ? "*" : ""),
                    word(model.at("id")), score(estimate.at("value"))});
    if (intervals) {
      add({score(estimate.at("low")) + " to " + score(estimate.at("high")),
           whole(model.at("rank_low")) + "-" + whole(model.at("rank_high")),
           percent(model.at("chance_first"))});
    }
    if (own_statistic) add({score(model.at("statistic"))});
    add({whole(model.at("wins"))});
    if (coverage_differs(ranking))
      add({whole(coverage.at("cases")), score(coverage.at("own_score"))});
  }
  print_table(rows, 2);
  print_line("* Case by case, not significantly worse than the leader (Wilcoxon, Holm, 0.05).");
}

void print_coverage(const Json& ranking) {
  if (!coverage_differs(ranking)) return;
  const Json& models = ranking.at("models");
  const Names own_winners = models_where(models, "/coverage/own_rank", 1);
  const Names winners = ranking.at("winners")[0].at("models").get<Names>();
  print_line();
  if (own_winners.empty() || std::ranges::count(winners, own_winners[0]) > 0) {
    print_line("The models cover different cases, but the same one has the best mean on its own.");
    return;
  }
  print_line("The winner changes with the cases, because the models cover different ones:");
  for (const Json& model : models) {
    const Json& coverage = model.at("coverage");
    const bool wins_common = std::ranges::count(winners, word(model.at("id"))) > 0;
    if (!wins_common && coverage.at("own_rank") != 1) continue;
    print_line(formatted("  {} {} with {} on the {} common cases, and {} with {} on its own {}.",
                         word(model.at("id")), wins_common ? "wins" : "loses",
                         score(model.at("score").at("value")), whole(ranking.at("cases")),
                         coverage.at("own_rank") == 1 ? "wins" : "loses",
                         score(coverage.at("own_score")), whole(coverage.at("cases"))));
  }
}

void print_sensitivity(const Json& ranking) {
  print_line();
  if (ranking.at("winner_depends_on_method") == true) {
    print_line("The winner changes with the ranking method:");
    for (const Json& winner : ranking.at("winners")) {
      print_line(
          formatted("  by {}: {}", method_name(winner.at("method")), listed(winner.at("models"))));
    }
  } else {
    print_line("The winner is the same by mean, median, mean rank and significant wins.");
  }
  if (ranking.at("without_site").empty()) return;
  print_line();
  if (ranking.at("winner_depends_on_site") == false) {
    print_line("The winner is the same with any one site left out.");
    return;
  }
  print_line("The winner changes when a site is left out:");
  const Json winners = models_where(ranking.at("models"), "/rank", 1);
  for (const Json& site : ranking.at("without_site")) {
    if (site.at("winners") == winners) continue;
    print_line(formatted("  without {} ({}): {}", word(site.at("site")),
                         counted(site.at("patients").get<std::size_t>(), "patient"),
                         listed(site.at("winners"))));
  }
}

void print_weaknesses(const Json& ranking) {
  const bool grouped = !ranking.at("subgroups").empty();
  const bool higher = ranking.at("better") == "higher";
  std::vector<Names> rows{{"model", higher ? "5th percentile" : "95th percentile", "missed"}};
  if (grouped) rows[0].insert(rows[0].end(), {"worst group", "score", "gap", "corrected p"});
  for (const Json& model : ranking.at("models")) {
    const Json& failure = model.at("failures").back();
    Names& row = rows.emplace_back(
        Names{word(model.at("id")), score(failure.at("worst_5_percent").at("value")),
              failure.contains("missed") ? percent(failure.at("missed").at("value")) : "-"});
    if (model.at("worst_groups").empty()) continue;
    const Json& worst = model.at("worst_groups")[0];
    row.insert(row.end(), {word(worst.at("subgroup")), score(worst.at("value")),
                           score(worst.at("gap")), chance(worst.at("p_holm"))});
  }
  print_line();
  print_table(rows);
}

void print_group_tests(const Json& ranking) {
  for (const Json& test : ranking.at("group_tests")) {
    if (test.at("class") != kAllClasses || test.at("kruskal_wallis_p").is_null()) continue;
    print_line(formatted("{}: Kruskal-Wallis p {}; {} of {} Mann-Whitney tests are significant.",
                         word(test.at("attribute")), chance(test.at("kruskal_wallis_p")),
                         test.at("significant").size(), whole(test.at("tests"))));
  }
}

void print_suspects(const Json& ranking) {
  const Json& suspects = ranking.at("suspects");
  const Json& cases = suspects.at("cases");
  if (cases.empty()) return;
  std::vector<Names> rows{{"case", "class", "models", "median", "usual"}};
  std::vector<const Json*> gravest;
  for (const Json& suspect : cases) gravest.push_back(&suspect);
  std::ranges::stable_sort(gravest, {}, [](const Json* suspect) {
    return -std::abs(number_or_undefined(suspect->at("usual")) -
                     number_or_undefined(suspect->at("value")));
  });
  gravest.resize(std::min(gravest.size(), kMostSuspectsShown));
  for (const Json* const shown : gravest) {
    const Json& suspect = *shown;
    rows.push_back({word(suspect.at("case")), word(suspect.at("class")),
                    whole(suspect.at("models")) + " of " + whole(suspect.at("of")),
                    score(suspect.at("value")), score(suspect.at("usual"))});
  }
  print_line();
  print_line(formatted("{}, on which nearly all models are far from their usual score:",
                       counted(cases.size(), "suspect reference")));
  print_table(rows, 2);
  if (cases.size() > kMostSuspectsShown) print_line("--json lists them all.");
  const Names winners = models_where(suspects.at("ranking_without"), "/rank", 1);
  if (winners.empty()) return;
  const bool same = winners == models_where(ranking.at("models"), "/rank", 1);
  print_line(formatted("They count in the ranking. Without those cases, the winner {} {}.",
                       same ? "is still" : "becomes", list_some(winners)));
}

}  // namespace

void print_ranking(const Json& ranking) {
  const auto cases = ranking.at("cases").get<std::size_t>();
  const auto patients = ranking.at("patients").get<std::size_t>();
  print_line(formatted("{} ranked by {} in {}, on the {}{} that all have.",
                       counted(ranking.at("models").size(), "model"),
                       method_name(ranking.at("method")), word(ranking.at("metric")),
                       counted(cases, "case"),
                       patients == cases ? "" : " of " + counted(patients, "patient")));
  print_line();
  print_standings(ranking);
  print_coverage(ranking);
  print_sensitivity(ranking);
  print_weaknesses(ranking);
  print_group_tests(ranking);
  print_suspects(ranking);
}

}  // namespace voxtally
