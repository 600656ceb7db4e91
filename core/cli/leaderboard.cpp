#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/hosting_arguments.hpp"
#include "cli/result_files.hpp"
#include "cli/terminal.hpp"
#include "hosting/publish/publish.hpp"

namespace voxtally {
namespace {

struct LeaderboardFlags {
  std::string benchmark;
  std::string private_folder;
  std::string cache;
  std::string shard;
  int threads = 0;
};

std::string show(const Json& score, const Json& privacy) {
  if (score.is_null()) return show_score(kUndefined);
  if (privacy.is_null()) return show_score(score.get<double>());
  return formatted("{:.{}f}", score.get<double>(), privacy.value("decimals", 0));
}

void print_task(const Json& split, const Json& board, const Json& ranking) {
  const std::string track = board.at("track");
  print_line(formatted("Split {}, task {}{}", split.value("id", ""), ranking.value("id", ""),
                       track.empty() ? "" : ", track " + track));
  std::vector<std::vector<std::string>> rows{
      {"rank", "submission", ranking.at("metric"), "low", "high"}};
  for (const Json& model : ranking.at("models")) {
    rows.push_back({model.at("rank").is_null() ? "" : model.at("rank").dump(), model.at("id")});
    for (const char* key : {"value", "low", "high"}) {
      rows.back().push_back(show(model.at("score").at(key), split.at("privacy")));
    }
  }
  print_table(rows, 2);
  print_line();
}

void print_boards(const Json& leaderboard) {
  for (const Json& split : leaderboard.at("splits")) {
    for (const Json& board : split.at("boards")) {
      for (const Json& ranking : board.at("tasks")) print_task(split, board, ranking);
    }
  }
}

void run_leaderboard(const LeaderboardFlags& flags, Diagnostics& diagnostics) {
  Cache cache{flags.cache, parse_shard(flags.shard)};
  if (cache.shard && cache.folder.empty()) throw UsageError("--shard needs --cache.");
  ThreadPool pool(flags.threads);
  Runtime runtime{pool, diagnostics};
  const BenchmarkFolder folder(flags.benchmark, flags.private_folder);
  protect_benchmark(flags.cache);
  const std::vector<Split>& splits = folder.benchmark.splits;
  const auto is_open = [&](const Split& split) {
    return split.is_private() && folder.has_labels(split);
  };
  if (!flags.private_folder.empty() && std::ranges::none_of(splits, is_open)) {
    fail({.code = "no-reference",
          .file = flags.private_folder,
          .message = "This folder has the references of no private split.",
          .remedy = "Put them at SPLIT/TASK/reference within it."});
  }
  const Json leaderboard = write_leaderboard(folder, cache, runtime);
  if (!cache.shard) {
    print_boards(leaderboard);
    for (const Split& split : splits) {
      if (!split.is_private() || is_open(split)) continue;
      print_line(formatted("Split {} was not scored: its labels are not in {}.", split.id,
                           folder.private_path));
    }
    print_line(formatted("Wrote {}.", folder.path_of(kLeaderboardFile)));
  }
  if (!cache.folder.empty())
    print_line(formatted("Cases scored: {}. From the cache: {}.", cache.scored, cache.reused));
}

}  // namespace

Command leaderboard_command() {
  const auto flags = std::make_shared<LeaderboardFlags>();
  return {.name = "leaderboard",
          .summary = "Score all submissions and write leaderboard.json",
          .examples = {"voxtally leaderboard my-benchmark",
                       "voxtally leaderboard my-benchmark --cache my-benchmark/private/cache"},
          .arguments = {benchmark_argument(flags->benchmark),
                        private_argument(flags->private_folder),
                        cache_argument(flags->cache),
                        {"--shard", "I/N", "Only fill this share of the cache; I runs from 1 to N",
                         &flags->shard},
                        threads_argument(flags->threads)},
          .run = [flags](Diagnostics& diagnostics) { run_leaderboard(*flags, diagnostics); }};
}

}  // namespace voxtally
