// The leaderboard and its receipts as files in the benchmark's folder.
#pragma once

#include "app/hosting/leaderboard.hpp"

namespace voxtally {

/// Builds the leaderboard and writes it, its receipts and the private problems.
Json write_leaderboard(const BenchmarkFolder& folder, Cache& cache, Workbench& workbench);

/// The published leaderboard or, with none, a fresh one. Throws an Error where the published one
/// is of another definition, or shows what is under an embargo.
Json current_leaderboard(const BenchmarkFolder& folder, Receipts& receipts, Workbench& workbench);

}  // namespace voxtally
