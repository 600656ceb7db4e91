#include "hosting/publish/leaderboard.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/version.hpp"
#include "hosting/publish/catalogue.hpp"
#include "hosting/publish/entry_list.hpp"
#include "hosting/publish/small_groups.hpp"
#include "hosting/references.hpp"
#include "hosting/release.hpp"
#include "io/files/output.hpp"
#include "io/tables/json_items.hpp"

namespace voxtally {
namespace {

/// The split that outside ones are compared with: the test split or, with none, the first other.
const ScoredSplit* inside_split(const Benchmark& benchmark, std::span<const ScoredSplit> scored) {
  for (const char* role : {"test", "development"}) {
    const auto split = std::ranges::find(benchmark.splits, role, &Split::role);
    if (split == benchmark.splits.end()) continue;
    const auto found = std::ranges::find(scored, &*split, &ScoredSplit::split);
    return found == scored.end() ? nullptr : &*found;
  }
  return nullptr;
}

class Builder {
 public:
  Builder(const BenchmarkFolder& folder, Rebuild& rebuild, Runtime& runtime)
      : folder_(folder),
        benchmark_(folder.benchmark),
        rebuild_(rebuild),
        runtime_(runtime),
        releases_(read_releases(folder)),
        earlier_(folder.published()),
        history_(shown_groups(earlier_, benchmark_)),
        roster_(read_entry_list(folder, runtime.diagnostics)) {
    require_released_rules(folder, releases_);
    if (!rebuild.cache.folder.empty() &&
        std::ranges::any_of(benchmark_.splits, &Split::is_private)) {
      create_private_folder(rebuild.cache.folder);
    }
  }

  Json build() {
    Json splits = Json::array();
    for (const Split& split : benchmark_.splits) splits.push_back(results_of(split));
    if (rebuild_.cache.shard) return nullptr;
    Json leaderboard{{"format", "voxtally-leaderboard"},
                     {"version", 1},
                     {"evaluator", version()},
                     {"benchmark", benchmark_json(benchmark_)},
                     {"releases", Json::array()},
                     {"entries", Json::array()},
                     {"splits", nullptr},
                     {"shifts", shifts(splits)}};
    leaderboard["splits"] = std::move(splits);
    for (const Release& release : releases_) {
      leaderboard["releases"].push_back(
          {{"release", release.name}, {"date", release.date}, {"note", release.note}});
    }
    for (const Submission& submission : roster_.submissions) {
      leaderboard["entries"].push_back(entry_json(benchmark_, submission));
    }
    Json log = experiment_log(leaderboard, earlier_["log"], roster_.embargo);
    leaderboard["log"] = std::move(log);
    leaderboard["ledger"] = ledger_summary(folder_.ledger);
    leaderboard["shown_groups"] = shown_groups_json(history_);
    leaderboard["shown_groups"] = shown_groups_json(shown_groups(leaderboard, benchmark_));
    return leaderboard;
  }

 private:
  Json results_of(const Split& split) {
    Json empty = empty_split_json(benchmark_, split);
    if (empty["embargoed"]) return empty;
    if (split.is_private() && !folder_.has_labels(split)) return carried_over(split, empty);
    ScoredSplit& scored = scored_.emplace_back(&split);
    scored.key = folder_.key_of(split);
    note_shown_before(scored);
    scored.attempts = find_attempts(folder_, split, roster_.submissions);
    if (benchmark_.hosting.imported && !split.is_private()) {
      Json results = imported_split_json(folder_, scored, runtime_);
      report_attempts(scored, runtime_.diagnostics);
      return results;
    }
    if (!scored.attempts.empty()) require_labels(folder_, split);
    require_recorded(scored);
    return scored_results(scored);
  }

  void note_shown_before(ScoredSplit& scored) {
    const Json* before = find_item(earlier_["splits"], "id", scored.split->id);
    if (before == nullptr) return;
    for (const Json& result : before->at("results")) {
      if (result.at("status") != "scored" || result.at("submission_sha256").is_null()) continue;
      scored.shown_before.emplace(result.at("entry"), result.at("submission_sha256"));
    }
  }

  Json scored_results(ScoredSplit& scored) {
    const Split& split = *scored.split;
    Diagnostics problems;
    Runtime inner{runtime_.pool, problems};
    OpenTasks tasks;
    guarded(split, problems, [&] {
      tasks = open_references(folder_, split, inner);
      scored.tasks = reference_evidence(tasks);
    });
    require_released_data(folder_, releases_, split, scored.tasks);
    require_enough_patients(scored);
    Json results;
    const Cache before = rebuild_.cache;
    guarded(split, problems, [&] {
      score_attempts(folder_, tasks, scored, rebuild_.cache);
      tasks.clear();
      report_attempts(scored, problems);
      if (!rebuild_.cache.shard)
        results = split_json(folder_, scored, history_, rebuild_.receipts, inner);
    });
    // The count of cases that were scored would tell at which one an entry failed.
    const auto has_problems = [](const Attempt& attempt) { return !attempt.problems.empty(); };
    if (split.is_private() &&
        (before.shard || std::ranges::any_of(scored.attempts, has_problems))) {
      rebuild_.cache.scored = before.scored;
      rebuild_.cache.reused = before.reused;
    }
    pass_on(split, problems);
    return results;
  }

  /// Runs an action that reads a split's labels. Its errors end the build.
  void guarded(const Split& split, Diagnostics& problems, const std::function<void()>& action) {
    if (problems.attempt(action) && !problems.has_errors()) return;
    if (!split.is_private()) problems.throw_if_errors();
    pass_on(split, problems);
    fail(
        {.code = "private-problem",
         .message = formatted("The private split {} could not be scored.", split.id),
         .remedy = formatted("The causes are in {} in the private folder.", kPrivateProblemsFile)});
  }

  void pass_on(const Split& split, const Diagnostics& problems) {
    Diagnostics& target = split.is_private() ? rebuild_.private_problems : runtime_.diagnostics;
    for (Problem& problem : problems.problems()) target.add(std::move(problem));
  }

  void report_attempts(const ScoredSplit& scored, Diagnostics& problems) {
    const std::string failed_remedy =
        scored.split->is_private()
            ? formatted("The causes are in {} in the private folder.", kPrivateProblemsFile)
            : "`voxtally check` lists its problems.";
    for (const Attempt& attempt : scored.attempts) {
      warn_of(attempt.problems, problems);
      // Which shard fails would tell where the fault is.
      const bool is_update = attempt.is_scored();
      const std::string& status = is_update ? attempt.update_status : attempt.status;
      if (status.empty() || rebuild_.cache.shard) continue;
      const bool waits = status == "waiting";
      runtime_.diagnostics.warn(
          {.code = "not-scored",
           .message =
               formatted("The {} {} {} the split {}.{}", is_update ? "update of" : "submission",
                         attempt.submission->id, waits ? "has no access to" : "failed on",
                         scored.split->id, is_update ? " Its earlier score stands." : ""),
           .remedy = waits ? "Admit it with `voxtally ledger record`." : failed_remedy});
    }
  }

  void require_recorded(const ScoredSplit& scored) const {
    if (!scored.split->is_private() || !folder_.ledger) return;
    const auto is_recorded = [&](const LedgerEntry& entry) {
      return entry.split == scored.split->id && entry.release == benchmark_.release;
    };
    if (std::ranges::none_of(scored.attempts, &Attempt::is_scored)) return;
    if (std::ranges::any_of(folder_.ledger->entries, is_recorded)) return;
    fail({.code = "access-refused",
          .file = folder_.path_of(kLedgerFile),
          .message = formatted("No use of the split {} is recorded for release {}.",
                               scored.split->id, benchmark_.release),
          .remedy = "Record the rebuild first, with `voxtally ledger record`."});
  }

  void require_enough_patients(const ScoredSplit& scored) const {
    const std::size_t least = benchmark_.hosting.privacy.min_patients;
    for (const TaskEvidence& task : scored.tasks) {
      if (!scored.split->is_private() || patient_count(task.cohort) >= least) continue;
      fail({.code = "too-few-patients",
            .place = formatted("split {}, task {}", scored.split->id, task.task->id),
            .message = formatted("It has under {} patients, so no figure can be published.", least),
            .remedy = "Hold out more, or lower hosting.privacy.min_patients."});
    }
  }

  [[nodiscard]] bool is_listed(const Json& result) const {
    const auto now =
        std::ranges::find(roster_.submissions, result.value("entry", ""), &Submission::id);
    const Json* before = find_item(earlier_.at("entries"), "id", result.at("entry"));
    return now != roster_.submissions.end() && before != nullptr &&
           before->at("track") == now->manifest.track;
  }

  [[nodiscard]] bool still_holds(const Json& results, const Json& empty) const {
    const Json& before = earlier_.at("benchmark");
    const bool same_rules = releases_.empty() ? before.at("sha256") == benchmark_.sha256
                                              : before.at("release") == benchmark_.release;
    const Json& list = results.at("results");
    return same_rules && results.at("privacy") == empty.at("privacy") &&
           std::all_of(list.begin(), list.end(), [&](const Json& one) { return is_listed(one); });
  }

  Json carried_over(const Split& split, Json empty) {
    const Json* found = find_item(earlier_["splits"], "id", split.id);
    if (found == nullptr) return empty;
    Json results = *found;
    remove_items(results.at("results"), [&](const Json& result) {
      return result.at("status") != "scored" && !is_listed(result);
    });
    if (still_holds(results, empty)) {
      carried_.push_back(split.id);
      empty.update(fields_of(results, {"data", "results", "boards", "track_changes"}));
    } else if (!results.at("boards").empty()) {
      runtime_.diagnostics.warn(
          {.code = "not-scored",
           .message = formatted(
               "The boards of the private split {} are out of date, and are left out.", split.id),
           .remedy = "Rebuild them with its labels at hand."});
    }
    return empty;
  }

  Json shifts(const Json& splits) {
    Json all = Json::array();
    const ScoredSplit* inside = inside_split(benchmark_, scored_);
    for (const ScoredSplit& outside : scored_) {
      if (inside == nullptr || outside.split->role != "outside") continue;
      const Json found = shifts_json(benchmark_, *inside, outside, splits, runtime_.pool);
      all.insert(all.end(), found.begin(), found.end());
    }
    for (const Json& shift : earlier_["shifts"]) {
      const std::array ids{shift.value("inside", ""), shift.value("outside", "")};
      const auto has_boards = [&](const std::string& id) {
        const Json* split = find_item(splits, "id", id);
        return split != nullptr && !split->at("boards").empty();
      };
      const bool needs_labels = std::ranges::find_first_of(ids, carried_) != ids.end();
      if (needs_labels && std::ranges::all_of(ids, has_boards)) all.push_back(shift);
    }
    return all;
  }

  const BenchmarkFolder& folder_;
  const Benchmark& benchmark_;
  Rebuild& rebuild_;
  Runtime& runtime_;
  std::vector<Release> releases_;
  Json earlier_;
  std::vector<ShownGroups> history_;
  EntryList roster_;
  std::vector<ScoredSplit> scored_;
  std::vector<std::string> carried_;
};

}  // namespace

Json build_leaderboard(const BenchmarkFolder& folder, Rebuild& rebuild, Runtime& runtime) {
  return Builder(folder, rebuild, runtime).build();
}

}  // namespace voxtally
