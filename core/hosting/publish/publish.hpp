// What is published: the leaderboard and its receipts in the benchmark's folder, and the site.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/publish/rebuild.hpp"

namespace voxtally {

/// Builds the leaderboard and writes it, its receipts and the private problems.
Leaderboard write_leaderboard(const BenchmarkFolder& folder, Cache& cache, Runtime& runtime);

/// The published leaderboard or, with none, a fresh one. Throws an Error where the published one
/// is of another definition, or shows what is under an embargo.
Leaderboard current_leaderboard(const BenchmarkFolder& folder, Receipts& receipts,
                                Runtime& runtime);

/// Each of `paths` is a benchmark's folder, or a folder of such folders. What an earlier site
/// left in `out` is removed, and nothing else. Returns the benchmarks' ids.
std::vector<std::string> write_site(std::span<const std::string> paths, const std::string& app,
                                    const std::string& out, Runtime& runtime);

}  // namespace voxtally
