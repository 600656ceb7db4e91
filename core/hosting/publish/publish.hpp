// What is published: the leaderboard and its receipts in the benchmark's folder, and the site.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/publish/rebuild.hpp"
#include "io/files/source.hpp"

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

/// Writes `files`, by path, and removes what is left of an earlier site. A hidden list in the
/// folder has the hash of each file that was written, and no other is replaced or removed. Throws
/// an Error, having changed nothing, where another file or a link is in the way.
void write_site_folder(const std::string& out, const std::map<std::string, File>& files);

}  // namespace voxtally
