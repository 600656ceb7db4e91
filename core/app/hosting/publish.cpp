#include "app/hosting/publish.hpp"

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

#include "app/hosting/catalogue.hpp"
#include "app/hosting/json_items.hpp"
#include "app/hosting/roster.hpp"
#include "base/format.hpp"
#include "io/output.hpp"

namespace voxtally {
namespace {

std::set<std::string> listed_receipts(Json& leaderboard) {
  std::set<std::string> paths;
  for (const Json& split : leaderboard["splits"]) {
    for (const Json& result : split.at("results")) {
      if (result.at("receipt_sha256").is_null()) continue;
      paths.insert(receipt_path(split.value("id", ""), result.value("entry", "")));
    }
  }
  return paths;
}

/// Those of results that are now withdrawn, out of date or under an embargo.
void remove_old_receipts(const BenchmarkFolder& folder, std::set<std::string> earlier,
                         Json& leaderboard) {
  for (const std::string& path : listed_receipts(leaderboard)) earlier.erase(path);
  for (const std::string& path : earlier) {
    if (const File* file = folder.files.find(path)) std::remove(file->name.c_str());
  }
}

void write_private_problems(const BenchmarkFolder& folder, const Rebuild& rebuild) {
  if (rebuild.private_problems.empty() && !folder.private_files.find(kPrivateProblemsFile)) return;
  write_atomically(text("{}/{}", folder.private_path, kPrivateProblemsFile),
                   rebuild.private_problems);
}

}  // namespace

Json write_leaderboard(const BenchmarkFolder& folder, Cache& cache, Workbench& workbench) {
  Rebuild rebuild{cache};
  Json leaderboard;
  workbench.diagnostics.attempt(
      [&] { leaderboard = build_leaderboard(folder, rebuild, workbench); });
  write_private_problems(folder, rebuild);
  workbench.diagnostics.throw_if_errors();
  cache = rebuild.cache;
  if (cache.shard) return leaderboard;
  for (const auto& [path, receipt] : rebuild.receipts)
    write_atomically(folder.path_of(path), receipt);
  Json earlier = folder.published();
  write_atomically(folder.path_of(kLeaderboardFile), dump_json(leaderboard));
  remove_old_receipts(folder, listed_receipts(earlier), leaderboard);
  return leaderboard;
}

Json current_leaderboard(const BenchmarkFolder& folder, Receipts& receipts, Workbench& workbench) {
  Json leaderboard = folder.published();
  if (leaderboard.is_null()) {
    Rebuild rebuild;
    leaderboard = build_leaderboard(folder, rebuild, workbench);
    receipts = std::move(rebuild.receipts);
    return leaderboard;
  }
  const Roster roster = read_roster(folder, workbench.diagnostics);
  const bool shows_embargoed =
      std::ranges::any_of(roster.embargo.submissions, [&](const std::string& id) {
        return find_item(leaderboard.at("entries"), "id", id) != nullptr;
      });
  if (shows_embargoed || leaderboard.at("benchmark").at("sha256") != folder.benchmark.sha256) {
    fail({.code = "stale-leaderboard",
          .file = folder.path_of(kLeaderboardFile),
          .message = "The definition or an embargo has changed since this was built.",
          .remedy = "Run `voxtally leaderboard` again."});
  }
  for (const Submission& submission : roster.submissions) {
    if (find_item(leaderboard.at("entries"), "id", submission.id) != nullptr) continue;
    workbench.diagnostics.warn(
        {.code = "stale-leaderboard",
         .file = folder.path_of(kLeaderboardFile),
         .message = text("It does not have the submission {}.", submission.id),
         .remedy = "Run `voxtally leaderboard` again."});
  }
  for (const std::string& path : listed_receipts(leaderboard)) {
    if (const File* file = folder.files.find(path)) receipts[path] = read_whole(*file, file->size);
  }
  leaderboard["ledger"] = ledger_summary(folder.ledger);
  return leaderboard;
}

}  // namespace voxtally
