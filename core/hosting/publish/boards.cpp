#include "hosting/publish/boards.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "hosting/publish/imported_models.hpp"
#include "hosting/publish/privacy.hpp"
#include "hosting/publish/receipt.hpp"
#include "hosting/references.hpp"
#include "io/tables/json_items.hpp"
#include "report/analysis/ranking.hpp"

namespace voxtally {
namespace {

std::vector<std::string> track_ids(const Benchmark& benchmark) {
  std::vector<std::string> ids;
  for (const Track& track : benchmark.tracks) ids.push_back(track.id);
  if (ids.empty()) ids.emplace_back();
  return ids;
}

Entrant entrant_of(const Attempt& attempt, const Task* task) {
  Entrant entrant{attempt.submission->id};
  for (const RunEvidence& run : attempt.runs.at(task)) entrant.runs.push_back(&run.table);
  return entrant;
}

/// With no track, the entrants of all tracks.
TaskEntries entries_of(const ScoredSplit& scored, const TaskEvidence& task,
                       const std::string* track) {
  TaskEntries entries{task.task, &task.cohort, task.dataset_patients};
  for (const Attempt& attempt : scored.attempts) {
    if (track != nullptr && attempt.submission->manifest.track != *track) continue;
    if (attempt.runs.contains(task.task))
      entries.entrants.push_back(entrant_of(attempt, task.task));
  }
  return entries;
}

/// Null where the entry has not entered the task.
const Json* find_standing(const Json& boards, const std::string& task, const Json& entry) {
  for (const Json& board : boards) {
    const Json* ranking = find_item(board.at("tasks"), "id", task);
    const Json* standing = ranking ? find_item(ranking->at("models"), "id", entry) : nullptr;
    if (standing != nullptr) return standing;
  }
  return nullptr;
}

void report_suspects(const Json& ranking, const Split& split, Diagnostics& diagnostics) {
  const Json& suspects = ranking.at("suspects");
  if (suspects.at("cases").empty()) return;
  std::vector<std::string> cases;
  for (const Json& suspect : suspects.at("cases")) {
    cases.push_back(formatted("{} ({})", suspect.value("case", ""), suspect.value("class", "")));
  }
  std::vector<std::string> order;
  for (const Json& model : suspects.at("ranking_without")) order.push_back(model.at("id"));
  diagnostics.warn(
      {.code = "suspect-reference",
       .place = formatted("split {}, task {}", split.id, ranking.value("id", "")),
       .message =
           formatted("Nearly all models score far below their usual on {}. Without these cases "
                     "the order would be {}.",
                     list_some(cases, 50), list_some(order)),
       .remedy = "Look at these references. They stay in the scores until a release drops them."});
}

void take_suspects(Json& boards, const Split& split, Diagnostics& diagnostics) {
  for (Json& board : boards) {
    for (Json& ranking : board.at("tasks")) {
      report_suspects(ranking, split, diagnostics);
      ranking.erase("suspects");
    }
  }
}

void redact_boards(Json& boards, const BenchmarkFolder& folder, const ScoredSplit& scored,
                   const std::vector<ShownGroups>& history) {
  const Privacy& privacy = folder.benchmark.hosting.privacy;
  Discloser discloser(folder, *scored.split, scored.tasks, history);
  std::map<std::string, Disclosure> by_task;
  for (const TaskEvidence& task : scored.tasks) {
    const std::vector<Entrant> entrants = entries_of(scored, task, nullptr).entrants;
    if (entrants.empty()) continue;
    by_task[task.task->id] = discloser.decide(*task.task, *entrants.front().runs.front());
  }
  for (Json& board : boards) {
    for (Json& ranking : board.at("tasks")) {
      const Task& task = *folder.benchmark.find_task(ranking.value("id", ""));
      ranking = publishable_ranking(std::move(ranking), task, by_task.at(task.id), privacy);
    }
    board = {{"track", board["track"]},
             {"tasks", std::move(board["tasks"])},
             {"categories", publishable(board["categories"], privacy)},
             {"overall", publishable(board["overall"], privacy)}};
  }
}

Json rank_tracks(const Benchmark& benchmark, const ScoredSplit& scored, ThreadPool& pool) {
  Json boards = Json::array();
  for (const std::string& track : track_ids(benchmark)) {
    std::vector<TaskEntries> tasks;
    for (const TaskEvidence& task : scored.tasks) tasks.push_back(entries_of(scored, task, &track));
    if (std::ranges::all_of(tasks, [](const auto& task) { return task.entrants.empty(); }))
      continue;
    boards.push_back(rank_split(benchmark, tasks, pool));
    boards.back()["track"] = track;
  }
  return boards;
}

bool is_same_model_on_later_track(const Benchmark& benchmark, const Submission& from,
                                  const Submission& to) {
  const auto place = [&](const Submission& submission) {
    return std::ranges::find(benchmark.tracks, submission.manifest.track, &Track::id);
  };
  return from.model() == to.model() && from.manifest.team == to.manifest.team &&
         place(from) < place(to);
}

Json track_changes(const Benchmark& benchmark, const ScoredSplit& scored, ThreadPool& pool) {
  Json changes = Json::array();
  for (const TaskEvidence& task : scored.tasks) {
    TaskEntries pairs{task.task, &task.cohort, task.dataset_patients};
    for (const Attempt& from : scored.attempts) {
      for (const Attempt& to : scored.attempts) {
        if (!from.runs.contains(task.task) || !to.runs.contains(task.task)) continue;
        if (!is_same_model_on_later_track(benchmark, *from.submission, *to.submission)) continue;
        pairs.entrants.push_back(entrant_of(to, task.task));
        pairs.entrants.push_back(entrant_of(from, task.task));
      }
    }
    if (pairs.entrants.empty()) continue;
    Json scores = compare_in_turn(benchmark.statistics, pairs, pool);
    if (scored.split->is_private()) scores = publishable(scores, benchmark.hosting.privacy);
    for (std::size_t pair = 0; pair < scores.size(); ++pair) {
      changes.push_back({{"task", task.task->id},
                         {"from", pairs.entrants[2 * pair + 1].id},
                         {"to", pairs.entrants[2 * pair].id},
                         {"score", scores[pair]}});
    }
  }
  return changes;
}

/// A standing on a board has the scores that the submission's own analysis has.
Json receipt_of(const Benchmark& benchmark, const ScoredSplit& scored, const Attempt& attempt,
                const Json& boards) {
  Evidence evidence{std::make_shared<Benchmark>(benchmark), *scored.split, {}, scored.key};
  Json analysis;
  for (const TaskEvidence& task : scored.tasks) {
    if (!attempt.runs.contains(task.task)) continue;
    evidence.tasks.push_back(
        {.task = task.task, .reference = task.reference, .metadata_sha256 = task.metadata_sha256});
    for (const RunEvidence& run : attempt.runs.at(task.task)) {
      evidence.tasks.back().runs.push_back({.inputs = run.inputs});
    }
    analysis["tasks"].push_back(*find_standing(boards, task.task->id, attempt.submission->id));
  }
  return receipt_json(evidence, analysis);
}

Json result_json(const Benchmark& benchmark, const Attempt& attempt) {
  Json tasks = Json::array();
  for (const auto& [task, runs] : attempt.runs) {
    tasks.push_back({{"id", task->id},
                     {"runs", runs.size()},
                     {"too_few_runs", std::ssize(runs) < benchmark.statistics.runs}});
  }
  return {{"entry", attempt.submission->id},
          {"status", attempt.status},
          {"date", text_or_null(attempt.date)},
          {"submission_sha256", text_or_null(attempt.submission_sha256)},
          {"receipt_sha256", nullptr},
          {"tasks", std::move(tasks)}};
}

bool is_suppressed(const Json& splits, const ScoredSplit& scored, const std::string& task,
                   const Json& shift, const Json& class_name) {
  const Json& boards = find_item(splits, "id", scored.split->id)->at("boards");
  return !is_shown(*find_standing(boards, task, shift.at("id")), "all", class_name,
                   shift.at("metric"));
}

}  // namespace

std::string receipt_path(std::string_view split, std::string_view entry) {
  return formatted("{}/{}/{}.json", kReceiptsFolder, split, entry);
}

Json empty_split_json(const Benchmark& benchmark, const Split& split) {
  const Hosting& hosting = benchmark.hosting;
  const Json privacy{{"decimals", hosting.privacy.decimals},
                     {"min_patients", hosting.privacy.min_patients}};
  return {{"id", split.id},
          {"title", split.title},
          {"role", split.role},
          {"visibility", split.visibility},
          {"test_labels_public", split.role != "development" && !split.is_private()},
          {"embargoed", std::ranges::count(hosting.embargo.splits, split.id) > 0},
          {"privacy", split.is_private() ? privacy : Json()},
          {"data", Json::array()},
          {"results", Json::array()},
          {"boards", Json::array()},
          {"track_changes", Json::array()}};
}

Json split_json(const BenchmarkFolder& folder, const ScoredSplit& scored,
                const std::vector<ShownGroups>& history, Receipts& receipts, Runtime& runtime) {
  const Benchmark& benchmark = folder.benchmark;
  const Split& split = *scored.split;
  Json published = empty_split_json(benchmark, split);
  for (const TaskEvidence& task : scored.tasks) {
    const std::string& plain = task.reference.sha256;
    const std::string hash = split.is_private() ? scored.key.hash("reference", plain) : plain;
    published["data"].push_back({{"task", task.task->id},
                                 {"cases", task.cohort.case_ids.size()},
                                 {"patients", patient_count(task.cohort)},
                                 {"reference_sha256", text_or_null(hash)}});
  }
  Json boards = rank_tracks(benchmark, scored, runtime.pool);
  for (const Attempt& attempt : scored.attempts) {
    Json result = result_json(benchmark, attempt);
    if (split.is_private() && attempt.is_scored()) {
      const Json receipt = receipt_of(benchmark, scored, attempt, boards);
      result["receipt_sha256"] = receipt.at("sha256");
      receipts[receipt_path(split.id, attempt.submission->id)] = dump_json(receipt);
    }
    published["results"].push_back(std::move(result));
  }
  take_suspects(boards, split, runtime.diagnostics);
  if (split.is_private()) redact_boards(boards, folder, scored, history);
  published["boards"] = std::move(boards);
  published["track_changes"] = track_changes(benchmark, scored, runtime.pool);
  return published;
}

Json imported_split_json(const BenchmarkFolder& folder, ScoredSplit& scored, Runtime& runtime) {
  const Benchmark& benchmark = folder.benchmark;
  Json published = empty_split_json(benchmark, *scored.split);
  const ImportedEntries imported(folder, scored, runtime.diagnostics);
  for (const std::string& track : track_ids(benchmark)) {
    Json rankings = Json::array();
    for (const Task& task : benchmark.tasks) {
      const auto scores = imported.scores(task, track, runtime.diagnostics);
      if (!scores) continue;
      rankings.push_back(rank_imported(*scores, benchmark.statistics, runtime.pool));
      if (find_item(published["data"], "task", task.id) != nullptr) continue;
      published["data"].push_back({{"task", task.id},
                                   {"cases", rankings.back()["cases"]},
                                   {"patients", rankings.back()["patients"]},
                                   {"reference_sha256", nullptr}});
    }
    if (rankings.empty()) continue;
    published["boards"].push_back({{"track", track},
                                   {"tasks", std::move(rankings)},
                                   {"categories", Json::array()},
                                   {"overall", nullptr}});
  }
  take_suspects(published["boards"], *scored.split, runtime.diagnostics);
  for (const Attempt& attempt : scored.attempts) {
    published["results"].push_back(result_json(benchmark, attempt));
  }
  return published;
}

Json shifts_json(const Benchmark& benchmark, const ScoredSplit& inside, const ScoredSplit& outside,
                 const Json& published, ThreadPool& pool) {
  Json shifts = Json::array();
  for (const TaskEvidence& home : inside.tasks) {
    const auto away = std::ranges::find(outside.tasks, home.task, &TaskEvidence::task);
    if (away == outside.tasks.end()) continue;
    const TaskEntries first = entries_of(inside, home, nullptr);
    const TaskEntries second = entries_of(outside, *away, nullptr);
    if (first.entrants.empty() || second.entrants.empty()) continue;
    Json models = shift_between(benchmark.statistics, first, second, pool);
    if (inside.split->is_private() || outside.split->is_private()) {
      for (Json& shift : models) {
        remove_items(shift.at("classes"), [&](const Json& row) {
          return is_suppressed(published, inside, home.task->id, shift, row.at("class")) ||
                 is_suppressed(published, outside, home.task->id, shift, row.at("class"));
        });
      }
      models = publishable(models, benchmark.hosting.privacy);
    }
    if (models.empty()) continue;
    shifts.push_back({{"task", home.task->id},
                      {"inside", inside.split->id},
                      {"outside", outside.split->id},
                      {"models", std::move(models)}});
  }
  return shifts;
}

}  // namespace voxtally
