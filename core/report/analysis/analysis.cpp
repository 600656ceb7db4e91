#include "report/analysis/analysis.hpp"

#include <nlohmann/json.hpp>

#include "report/analysis/categories.hpp"
#include "report/analysis/score_json.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kKeysOfTask = 5;

// A report's only model has no id.
Json blend_json(const stats::Blend& blend, const stats::ScoresByTask& scores) {
  Json out{{"id", blend.id}, {"title", blend.title}};
  out.update(stats::estimate_json(summarise(blend.of(scores).by_model[""])));
  out["missing_tasks"] = blend.missing_tasks(scores, "");
  return out;
}

}  // namespace

Json analyse(const Evidence& evidence, ThreadPool& pool) {
  const Benchmark& benchmark = *evidence.benchmark;
  stats::Sampler sampler(benchmark.statistics, pool);
  stats::ScoresByTask scores;
  Json out{{"tasks", Json::array()}, {"categories", Json::array()}, {"overall", nullptr}};
  for (const TaskEvidence& task : evidence.tasks) {
    const TaskEntries entries = stats::entries_of(task);
    const stats::Study study(entries, sampler);
    const stats::ModelScores model = score_model(study, entries.entrants[0].runs);
    Json& task_out = out["tasks"].emplace_back(object_for(kKeysOfTask));
    add_subgroups_json(task_out, study, {&model, 1});
    add_model_json(task_out, study, model);
    scores[task.task->id] = {
        study.ranking_metric().better, study.patients, {{"", model.aggregate}}, task.task->dataset};
  }
  for (const stats::Blend& blend : stats::category_blends(benchmark)) {
    out["categories"].push_back(blend_json(blend, scores));
  }
  if (const auto blend = stats::overall_blend(benchmark))
    out["overall"] = blend_json(*blend, scores);
  return out;
}

Json place_among(const Json& request) {
  const double sign = request.at("better") == "lower" ? -1 : 1;
  // Best first, and in the board's own order among equals.
  std::vector<std::pair<double, const Json*>> entries;
  for (const Json& entry : request.at("entries")) {
    if (entry.at("value").is_number())
      entries.emplace_back(-sign * entry["value"].get<double>(), &entry);
  }
  const auto key = &std::pair<double, const Json*>::first;
  std::ranges::stable_sort(entries, {}, key);
  const auto rank_at = [&](const char* end) -> Json {
    const Json& value = request.at("score").at(end);
    if (!value.is_number()) return {};
    return std::ranges::lower_bound(entries, -sign * value.get<double>(), {}, key) -
           entries.begin() + 1;
  };
  const Json rank = rank_at("value");
  const auto id_at = [&](std::size_t back) {
    const std::size_t place = rank.is_null() ? entries.size() : rank.get<std::size_t>() - back;
    return place < entries.size() ? entries[place].second->at("id") : Json();
  };
  return {{"rank", rank},
          {"rank_low", rank_at(sign > 0 ? "high" : "low")},
          {"rank_high", rank_at(sign > 0 ? "low" : "high")},
          {"of", entries.size() + 1},
          {"above", id_at(2)},
          {"below", id_at(1)}};
}

}  // namespace voxtally
