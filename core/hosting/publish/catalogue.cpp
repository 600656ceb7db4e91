#include "hosting/publish/catalogue.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "evaluation/describe.hpp"
#include "io/tables/json_items.hpp"

namespace voxtally {
namespace {

Json task_json(const Task& task, bool imported) {
  return {{"id", task.id},
          {"title", task.title},
          {"description", task.description},
          {"kind", task.spec.kind},
          {"dataset", task.dataset},
          {"classes", task.spec.class_names()},
          {"conventions", imported ? Json() : describe_conventions(task.spec)}};
}

/// A result that a release rescored bears that release's date.
Json published_on(const Json& leaderboard, const Json& result) {
  const Json& releases = leaderboard.at("releases");
  if (releases.size() < 2) return result.at("date");
  return std::max(result.at("date"), releases.back().at("date"));
}

void log_board(const Json& leaderboard, const Json& split, const Json& board,
               std::vector<Json>& items) {
  for (const Json& ranking : board.at("tasks")) {
    for (const Json& standing : ranking.at("models")) {
      const Json& entry = *find_item(leaderboard.at("entries"), "id", standing.at("id"));
      const Json& result = *find_item(split.at("results"), "entry", standing.at("id"));
      Json& item = items.emplace_back(Json{{"date", published_on(leaderboard, result)},
                                           {"release", leaderboard.at("benchmark").at("release")},
                                           {"split", split.at("id")},
                                           {"track", board.at("track")},
                                           {"task", ranking.at("id")},
                                           {"entry", entry.at("id")},
                                           {"model", entry.at("model")},
                                           {"team", entry.at("manifest").at("team")},
                                           {"submission_sha256", result.at("submission_sha256")},
                                           {"metric", ranking.at("metric")}});
      item.update(fields_of(standing.at("score"), {"value", "low", "high"}));
      item["current"] = true;
    }
  }
}

std::string key_of(const Json& item) {
  return fields_of(item, {"release", "split", "task", "entry", "submission_sha256"}).dump();
}

bool is_embargoed(const Json& item, const Embargo& embargo) {
  return std::ranges::count(embargo.submissions, item.value("entry", "")) > 0 ||
         std::ranges::count(embargo.splits, item.value("split", "")) > 0;
}

}  // namespace

Json benchmark_json(const Benchmark& benchmark) {
  const Hosting& hosting = benchmark.hosting;
  Json tracks = Json::array();
  for (const Track& track : benchmark.tracks) {
    tracks.push_back({{"id", track.id}, {"title", track.title}});
  }
  Json categories = Json::array();
  for (const Category& category : benchmark.categories) {
    categories.push_back(
        {{"id", category.id}, {"title", category.title}, {"tasks", category.tasks}});
  }
  Json tasks = Json::array();
  for (const Task& task : benchmark.tasks) tasks.push_back(task_json(task, hosting.imported));
  const Json quota{{"accesses", hosting.quota.accesses}, {"per", hosting.quota.per}};
  return {
      {"id", benchmark.id},
      {"title", benchmark.title},
      {"description", benchmark.description},
      {"licence", benchmark.licence},
      {"synthetic", benchmark.synthetic},
      {"release", benchmark.release},
      {"sha256", benchmark.sha256},
      {"homepage", benchmark.homepage},
      {"repository", hosting.repository},
      {"rules", benchmark.rules},
      {"how_to_submit", benchmark.how_to_submit},
      {"public_key", hosting.public_key},
      {"imported", hosting.imported},
      {"tracks", std::move(tracks)},
      {"categories", std::move(categories)},
      {"tasks", std::move(tasks)},
      {"bootstrap", {{"draws", benchmark.statistics.draws}, {"seed", benchmark.statistics.seed}}},
      {"required_runs", benchmark.statistics.runs},
      {"required_fields", hosting.required},
      {"budget", hosting.budget},
      {"quota", hosting.quota.accesses > 0 ? quota : Json()},
      {"require_reproduction", hosting.require_reproduction}};
}

Json entry_json(const Benchmark& benchmark, const Submission& submission) {
  const Manifest& manifest = submission.manifest;
  Json pretraining;
  for (const Task& task : benchmark.tasks) {
    pretraining[task.id] = pretraining_overlap(manifest, benchmark, task);
  }
  const std::optional<bool> over = over_budget(manifest, benchmark.hosting);
  return {{"id", submission.id},
          {"model", submission.model()},
          {"track", manifest.track},
          {"manifest", *manifest.declared},
          {"flags",
           {{"pretraining", std::move(pretraining)},
            {"over_budget", over ? Json(*over) : Json()},
            {"reproduced", !manifest.reproducer.empty()}}}};
}

Json ledger_summary(const std::optional<Ledger>& ledger) {
  if (!ledger) return nullptr;
  return {{"head", ledger->head()},
          {"accesses", ledger->count(kAccess)},
          {"rebuilds", ledger->count(kRebuild)},
          {"entries", ledger_json(*ledger).at("entries")}};
}

Json experiment_log(const Json& leaderboard, const Json& earlier, const Embargo& embargo) {
  std::vector<Json> items;
  for (const Json& split : leaderboard.at("splits")) {
    for (const Json& board : split.at("boards")) log_board(leaderboard, split, board, items);
  }
  for (Json item : earlier) {
    const bool lasts = item.at("release") != leaderboard.at("benchmark").at("release") ||
                       !item.at("submission_sha256").is_null();
    item["current"] = false;
    if (lasts && !is_embargoed(item, embargo)) items.push_back(std::move(item));
  }
  std::map<std::string, const Json*> by_key;
  for (const Json& item : items) by_key.try_emplace(key_of(item), &item);
  std::multimap<Json, const Json*> by_date;
  for (const auto& [key, item] : by_key) by_date.emplace(item->at("date"), item);
  Json log = Json::array();
  for (const auto& [date, item] : by_date) log.push_back(*item);
  return log;
}

}  // namespace voxtally
