// The leaderboard and its receipts as files in the benchmark's folder.
#pragma once

#include "hosting/publish/rebuild.hpp"

namespace voxtally {

/// Builds the leaderboard and writes it, its receipts and the private problems.
Leaderboard write_leaderboard(const BenchmarkFolder& folder, Cache& cache, Runtime& runtime);

/// The published leaderboard or, with none, a fresh one. Throws an Error where the published one
/// is of another definition, or shows what is under an embargo.
Leaderboard current_leaderboard(const BenchmarkFolder& folder, Receipts& receipts,
                                Runtime& runtime);

}  // namespace voxtally
