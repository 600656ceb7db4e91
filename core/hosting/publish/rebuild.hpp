// A leaderboard, from a benchmark's references and submissions.
#pragma once

#include "evaluation/cache.hpp"
#include "hosting/folder.hpp"
#include "hosting/publish/boards.hpp"

namespace voxtally {

/// Where the problems of private splits go, in the private folder, in place of any log.
inline constexpr std::string_view kPrivateProblemsFile = "problems.txt";

struct Rebuild {
  Cache cache{};
  Receipts receipts{};
  /// They may tell of the private labels.
  Diagnostics private_problems{};
};

/// Empty where the cache has a shard, which only fills it. A private split whose
/// labels are not at hand keeps its published results while these still hold. A submission that
/// cannot be scored is a warning. No problem that is thrown or recorded tells of private labels.
Leaderboard build_leaderboard(const BenchmarkFolder& folder, Rebuild& rebuild, Runtime& runtime);

}  // namespace voxtally
