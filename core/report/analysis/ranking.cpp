#include "report/analysis/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/format.hpp"
#include "base/text.hpp"
#include "evaluation/describe.hpp"
#include "report/analysis/score_json.hpp"
#include "report/analysis/standings.hpp"
#include "report/analysis/task_ranking.hpp"
#include "stats/suspects.hpp"

namespace voxtally {
namespace stats {
namespace {

using Ids = std::span<const std::string>;

Json rank_json(std::size_t rank) { return rank > 0 ? Json(rank) : Json(); }

// Equals by id, and the unranked last.
Rows in_rank_order(const Ordering& ordering, Ids ids) {
  Rows order = all_rows(ids.size());
  std::ranges::sort(order, {}, [&](std::uint32_t model) {
    return std::tuple(ordering.ranks[model] - 1, std::string_view(ids[model]), model);
  });
  return order;
}

Json winners_json(const Ordering& ordering, Ids ids) {
  std::vector<std::string> winners;
  for (const std::size_t model : ordering.winners()) winners.push_back(ids[model]);
  std::ranges::sort(winners);
  return winners;
}

// The matrices are most of a large board, and no reader needs more digits of them.
double five_digits(double value) {
  return std::isfinite(value) ? parse_real(formatted("{:.5g}", value)).value_or(0) : kUndefined;
}

Json pairs_json(const Contenders& contenders, const PairTests& tests, RowSpan order,
                ThreadPool& pool) {
  const std::size_t models = order.size();
  std::vector<double> difference(models * models, kUndefined);
  std::vector<double> low = difference;
  std::vector<double> high = difference;
  std::vector<double> p_holm = difference;
  pool.for_each(models, [&](std::size_t row) {
    for (std::size_t column = row + 1; column < models; ++column) {
      const Summary gap =
          summarise(difference_of(contenders.scores[order[row]], contenders.scores[order[column]]));
      const std::size_t upper = row * models + column;
      const std::size_t lower = column * models + row;
      difference[lower] = 0 - (difference[upper] = five_digits(gap.value));
      high[lower] = 0 - (low[upper] = five_digits(gap.interval.low));
      low[lower] = 0 - (high[upper] = five_digits(gap.interval.high));
      p_holm[upper] = five_digits(tests.p_holm[tests.at(order[row], order[column])]);
      p_holm[lower] = five_digits(tests.p_holm[tests.at(order[column], order[row])]);
    }
  });
  const auto list = [](std::span<const double> values) {
    Json::array_t numbers;
    numbers.reserve(values.size());
    for (const double value : values) numbers.push_back(number_json(value));
    return numbers;
  };
  Json out{{"test", contenders.values.empty() ? "bootstrap" : "wilcoxon"}};
  out["difference"] = list(difference);
  out["low"] = list(low);
  out["high"] = list(high);
  out["p_holm"] = list(p_holm);
  return out;
}

Json standing_json(const Standings& standings, std::size_t model, const std::string& id,
                   const Summary& score) {
  const RankSpread& spread = standings.spreads[model];
  return {{"id", id},
          {"score", estimate_json(score)},
          {"statistic", number_json(standings.ordering.statistics[model].value)},
          {"rank", rank_json(standings.ordering.ranks[model])},
          {"rank_low", rank_json(spread.low)},
          {"rank_high", rank_json(spread.high)},
          {"chance_first", number_json(spread.chance_first)},
          {"rank_shares", spread.shares},
          {"tied_with_leader", standings.tied_with_leader(model)},
          {"wins", standings.tests.wins(model)}};
}

// Adds the fields of a `Ranking`. `model_json` gives a model's `Standing`.
void add_ranking_json(Json& out, const Contenders& contenders, const Standings& standings, Ids ids,
                      const std::function<Json(std::size_t)>& model_json, ThreadPool& pool) {
  Json winners = Json::array();
  bool depends = false;
  for (const auto& [method, ordering] : standings.alternatives) {
    winners.push_back({{"method", method}, {"models", winners_json(ordering, ids)}});
    depends = depends || !standings.ordering.agrees_with(ordering);
  }
  out["better"] = contenders.metric.better == Direction::kHigher ? "higher" : "lower";
  out["method"] = standings.method;
  out["winners"] = std::move(winners);
  out["winner_depends_on_method"] = depends;
  // The two large values get their places first, since an object that grows copies its values.
  out["pairs"] = out["models"] = Json::array();
  const Rows order = in_rank_order(standings.ordering, ids);
  for (const std::uint32_t model : order) out["models"].push_back(model_json(model));
  out["pairs"] = pairs_json(contenders, standings.tests, order, pool);
}

// The models of one task, which can be ranked again on fewer cases.
struct Field {
  const Study& study;
  std::vector<std::string> ids;
  Contenders contenders;

  [[nodiscard]] Ordering order_without(RowSpan left_out, std::string_view method) const {
    Contenders rest = contenders;
    rest.rows = rows_without(study.rows, left_out);
    rest.patients = study.resampler.count_patients(rest.rows);
    const bool needs_draws = method == "wins" && rest.values.empty();
    const Resampler resampler = needs_draws ? study.resampler : study.resampler.without_draws();
    study.pool.for_each(ids.size(), [&](std::size_t model) {
      const Runs& runs = study.entries.entrants[model].runs;
      rest.scores[model] =
          MetricFit::of(rest.metric, runs, rest.rows, resampler, study.pool).aggregate();
    });
    return order_by(rest, method, study.pool);
  }
};

Field field_of(const Study& study, std::span<const ModelScores> models) {
  Field field{
      study, {}, {study.ranking_metric(), {}, {}, study.rows, &study.resampler, study.patients}};
  for (std::size_t model = 0; model < models.size(); ++model) {
    field.ids.push_back(study.entries.entrants[model].id);
    field.contenders.scores.push_back(models[model].aggregate);
    field.contenders.values.push_back(models[model].values.back());
  }
  if (std::ranges::any_of(field.contenders.values, [](const auto& own) { return own.empty(); })) {
    field.contenders.values.clear();
  }
  return field;
}

void add_sites_json(Json& out, const Field& field, const Standings& standings) {
  const Task& task = *field.study.entries.task;
  Json sites = Json::array();
  bool depends = false;
  const Grouping grouping = task.site.empty()
                                ? Grouping{}
                                : group_by(*field.study.entries.cohort, task.site, task.subgroups);
  for (const Group& site : grouping.groups) {
    if (site.rows.size() == field.study.rows.size()) continue;
    const Ordering ordering = field.order_without(site.rows, standings.method);
    sites.push_back({{"site", site.values[0]},
                     {"patients", field.study.resampler.count_patients(site.rows)},
                     {"winners", winners_json(ordering, field.ids)}});
    depends = depends || !standings.ordering.agrees_with(ordering);
  }
  out["without_site"] = std::move(sites);
  out["winner_depends_on_site"] = depends;
}

// Per-case values that tell a failure: the ranking metric's or, as for AUC, those of the first
// metric such as accuracy that has them. A loss would not do: it is high for every rare finding.
std::pair<const Metric*, std::vector<ValuesByOutput>> testimony(const Study& study,
                                                                std::span<ModelScores> models) {
  const Resampler resampler = study.resampler.without_draws();
  for (const Metric& metric : study.metrics) {
    const bool ranks = &metric == &study.ranking_metric();
    if (!ranks && (metric.better == Direction::kLower || metric.descriptive)) continue;
    std::vector<ValuesByOutput> values;
    for (std::size_t model = 0; model < models.size(); ++model) {
      const Runs& runs = study.entries.entrants[model].runs;
      values.push_back(
          ranks
              ? std::move(models[model].values)
              : values_by_output(
                    study, MetricFit::of(metric, runs, study.rows, resampler, study.pool), metric));
      if (values.back().back().empty()) break;
    }
    if (!values.back().back().empty()) return {&metric, std::move(values)};
  }
  return {};
}

// Takes the models' per-case values.
Json suspects_json(const Field& field, std::span<ModelScores> models, std::string_view method) {
  const Study& study = field.study;
  Json out{{"metric", nullptr}, {"cases", Json::array()}, {"ranking_without", Json::array()}};
  if (models.size() < kLeastWitnesses) return out;
  const auto [metric, values] = testimony(study, models);
  if (metric == nullptr) return out;
  out["metric"] = metric->id;

  Rows rows;
  const std::size_t first_output = values[0][0].empty() ? study.aggregate() : 0;
  for (std::size_t output = first_output; output < std::max(study.aggregate(), first_output + 1);
       ++output) {
    std::vector<std::span<const double>> by_model;
    for (const ValuesByOutput& own : values) {
      if (!own[output].empty()) by_model.emplace_back(own[output]);
    }
    for (const Suspect& suspect : find_suspects(by_model, *metric)) {
      rows.push_back(suspect.row);
      out["cases"].push_back({{"case", study.entries.cohort->case_ids[suspect.row]},
                              {"class", study.outputs[output]},
                              {"models", suspect.failing},
                              {"of", suspect.models},
                              {"value", number_json(suspect.value)},
                              {"usual", number_json(suspect.usual)}});
    }
  }
  if (rows.empty()) return out;
  std::ranges::sort(rows);
  const Ordering ordering = field.order_without(rows, method);
  for (const std::uint32_t model : in_rank_order(ordering, field.ids)) {
    out["ranking_without"].push_back({{"id", field.ids[model]},
                                      {"statistic", number_json(ordering.statistics[model].value)},
                                      {"rank", rank_json(ordering.ranks[model])}});
  }
  return out;
}

Json rank_blend(const Blend& blend, const ScoresByTask& by_task, const Sampler& sampler) {
  const TaskScores scores = blend.of(by_task);
  Contenders contenders{.metric = {.better = scores.better}, .patients = scores.patients};
  std::vector<std::string> ids;
  for (const auto& [id, score] : scores.by_model) {
    ids.push_back(id);
    contenders.scores.push_back(score);
  }
  const Standings standings(contenders, sampler.settings.ranking, sampler.pool);
  Json out{{"id", blend.id}, {"title", blend.title}};
  const auto model_json = [&](std::size_t model) {
    return standing_json(standings, model, ids[model], summarise(contenders.scores[model]));
  };
  add_ranking_json(out, contenders, standings, ids, model_json, sampler.pool);
  return out;
}

}  // namespace

Json rank_task(const Study& study, TaskScores& scores) {
  const std::vector<Entrant>& entrants = study.entries.entrants;
  std::vector<ModelScores> models(entrants.size());
  study.pool.for_each(models.size(), [&](std::size_t model) {
    models[model] = score_model(study, entrants[model].runs);
  });
  const Field field = field_of(study, models);
  const Standings standings(field.contenders, study.settings.ranking, study.pool);

  Json out{{"id", study.entries.task->id},
           {"metric", study.ranking_metric().id},
           {"metrics", describe_metrics(study.metrics)},
           {"classes", entrants[0].runs[0]->classes},
           {"cases", study.rows.size()},
           {"patients", study.patients}};
  add_subgroups_json(out, study, models);
  add_sites_json(out, field, standings);
  out["suspects"] = suspects_json(field, models, standings.method);
  const auto model_json = [&](std::size_t model) {
    Json standing = standing_json(standings, model, field.ids[model], models[model].summary);
    add_model_json(standing, study, models[model]);
    return standing;
  };
  add_ranking_json(out, field.contenders, standings, field.ids, model_json, study.pool);

  scores = {study.ranking_metric().better, study.patients, {}, study.entries.task->dataset};
  for (std::size_t model = 0; model < models.size(); ++model) {
    scores.by_model[field.ids[model]] = std::move(models[model].aggregate);
  }
  return out;
}

}  // namespace stats

Json rank_split(const Benchmark& benchmark, std::span<const TaskEntries> tasks, ThreadPool& pool) {
  stats::Sampler sampler(benchmark.statistics, pool);
  stats::ScoresByTask scores;
  Json out{{"tasks", Json::array()}, {"categories", Json::array()}, {"overall", nullptr}};
  for (const TaskEntries& entries : tasks) {
    if (entries.entrants.empty()) continue;
    stats::Study study(entries, sampler);
    study.subgroups_by_class = study.aggregate() <= stats::kMostBoardClasses;
    out["tasks"].push_back(rank_task(study, scores[entries.task->id]));
  }
  for (const stats::Blend& blend : stats::category_blends(benchmark)) {
    out["categories"].push_back(stats::rank_blend(blend, scores, sampler));
  }
  if (const auto blend = stats::overall_blend(benchmark)) {
    out["overall"] = stats::rank_blend(*blend, scores, sampler);
  }
  return out;
}

}  // namespace voxtally
