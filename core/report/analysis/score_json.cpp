#include "report/analysis/score_json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace voxtally::stats {
namespace {

void add_interval(Json& out, double value, const Interval& interval) {
  out["value"] = number_json(value);
  out["low"] = number_json(interval.low);
  out["high"] = number_json(interval.high);
}

void add_estimate(Json& out, const Summary& summary) {
  add_interval(out, summary.value, summary.interval);
  out["se"] = number_json(summary.se);
  if (summary.undefined_draws > 0) out["undefined_draws"] = summary.undefined_draws;
  if (!summary.runs) return;
  Json& runs = out["runs"];
  for (const double value : summary.runs->values) runs["values"].push_back(number_json(value));
  runs["sd"] = number_json(summary.runs->sd);
  runs["low"] = number_json(summary.runs->interval.low);
  runs["high"] = number_json(summary.runs->interval.high);
  runs["se"] = number_json(summary.runs->se);
}

Json gap_json(const Gap& gap) {
  Json out = object_for(6);
  add_interval(out, gap.value, gap.interval);
  out["test"] = gap.test.empty() ? Json() : Json(gap.test);
  out["p"] = number_json(gap.p);
  out["p_holm"] = number_json(gap.p_holm);
  return out;
}

Json score_json(const Study& study, const ScoreRow& row) {
  Json out = object_for(13);
  out["subgroup"] = row.subgroup != nullptr ? row.subgroup->id() : "all";
  out["class"] = study.outputs[row.output];
  out["metric"] = row.metric->id;
  add_estimate(out, row.summary);
  out["n"] = row.support.cases;
  out["patients"] = row.support.patients;
  if (row.wilson) out["interval"] = "wilson";
  if (std::isnan(row.summary.value)) {
    const std::string& reason = row.metric->undefined_reason;
    out["reason"] = reason.empty() ? "No case has a value." : reason;
  }
  if (row.classes) out["classes"] = *row.classes;
  if (row.support.positives) out["positives"] = *row.support.positives;
  if (row.support.negatives) out["negatives"] = *row.support.negatives;
  if (row.gap) out["gap"] = gap_json(*row.gap);
  return out;
}

Json failure_json(const Study& study, const Failure& failure) {
  Json out = object_for(6);
  out["class"] = study.outputs[failure.output];
  out["metric"] = study.ranking_metric().id;
  out["n"] = failure.support.cases;
  out["patients"] = failure.support.patients;
  out["worst_5_percent"] = estimate_json(failure.worst_5_percent);
  if (failure.missed) out["missed"] = estimate_json(*failure.missed);
  return out;
}

Json subgroup_json(const Study& study, const Subgroup& subgroup) {
  Json parts = Json::array();
  for (std::size_t part = 0; part < subgroup.columns.size(); ++part) {
    parts.push_back({{"column", subgroup.columns[part]}, {"value", subgroup.values[part]}});
  }
  return {{"id", subgroup.id()},
          {"attribute", crossed_name(subgroup.columns)},
          {"value", crossed_name(subgroup.values)},
          {"parts", std::move(parts)},
          {"of", subgroup.stratum ? "items" : "cases"},
          {"cases", subgroup.rows.size()},
          {"patients", subgroup.patients},
          {"too_small", study.too_small(subgroup.patients)}};
}

Json recipe_json(const Study& study, const Grouping& grouping, std::size_t output,
                 std::span<const ModelScores> models) {
  std::vector<std::span<const double>> values;
  for (const ModelScores& model : models) {
    if (model.values[output].empty()) return {};
    values.emplace_back(model.values[output]);
  }
  const GroupRecipe recipe(values, grouping, study.settings.min_group);
  Json significant = Json::array();
  for (const GroupRecipe::Finding& finding : recipe.significant) {
    significant.push_back({{"model", study.entries.entrants[finding.model].id},
                           {"first", crossed_name(grouping.groups[finding.first_group].values)},
                           {"second", crossed_name(grouping.groups[finding.second_group].values)},
                           {"p", finding.p},
                           {"p_bonferroni", finding.p_bonferroni}});
  }
  return {{"attribute", crossed_name(grouping.columns)},
          {"class", study.outputs[output]},
          {"kruskal_wallis_p", number_json(recipe.kruskal_wallis_p)},
          {"tests", recipe.tests},
          {"significant", std::move(significant)}};
}

}  // namespace

Json number_json(double value) { return std::isfinite(value) ? Json(value) : Json(); }

Json interval_json(double value, const Interval& interval) {
  Json out;
  add_interval(out, value, interval);
  return out;
}

Json estimate_json(const Summary& summary) {
  Json out = object_for(4);
  add_estimate(out, summary);
  return out;
}

void add_model_json(Json& out, const Study& study, const ModelScores& model) {
  for (const char* key : {"scores", "worst_groups", "failures"}) out[key] = Json::array();
  out["scores"] = study.pool.map(model.scores.size(), [&](std::size_t index) {
    return score_json(study, model.scores[index]);
  });
  for (const WorstGroup& worst : model.worst_groups) {
    out["worst_groups"].push_back({{"subgroup", worst.subgroup->id()},
                                   {"value", worst.value},
                                   {"gap", worst.gap},
                                   {"p_holm", number_json(worst.p_holm)},
                                   {"searched", worst.searched}});
  }
  for (const Failure& failure : model.failures) {
    out["failures"].push_back(failure_json(study, failure));
  }
}

void add_subgroups_json(Json& out, const Study& study, std::span<const ModelScores> models) {
  for (const char* key : {"subgroups", "group_tests"}) out[key] = Json::array();
  for (const Subgroup& subgroup : study.subgroups) {
    out["subgroups"].push_back(subgroup_json(study, subgroup));
  }
  if (study.settings.subgroup_test != "touchstone") return;
  for (const Grouping& grouping : study.groupings) {
    for (std::size_t output = 0; output < study.outputs.size(); ++output) {
      Json recipe = recipe_json(study, grouping, output, models);
      if (!recipe.is_null()) out["group_tests"].push_back(std::move(recipe));
    }
  }
}

}  // namespace voxtally::stats
