// From scored splits to what is published of them. site/src/formats/leaderboard.ts has the JSON.
#pragma once

#include <map>
#include <string>

#include "hosting/publish/disclosure.hpp"
#include "hosting/publish/scored_split.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// Contents by path within the benchmark's folder.
using Receipts = std::map<std::string, std::string>;

std::string receipt_path(std::string_view split, std::string_view entry);

/// A `SplitResults` with nothing in its lists.
Json empty_split_json(const Benchmark& benchmark, const Split& split);

/// A `SplitResults`. A private split's results also get receipts. Suspect references are warnings.
Json split_json(const BenchmarkFolder& folder, const ScoredSplit& scored,
                const std::vector<ShownGroups>& history, Receipts& receipts, Runtime& runtime);

/// The same where the attempts hold per-case scores from another tool. One whose tables cannot be
/// used fails here.
Json imported_split_json(const BenchmarkFolder& folder, ScoredSplit& scored, Runtime& runtime);

/// A `TaskShift` for each task that a model has entered on both splits. `published` holds the
/// `SplitResults` of both, whose suppression the shifts follow.
Json shifts_json(const Benchmark& benchmark, const ScoredSplit& inside, const ScoredSplit& outside,
                 const Json& published, ThreadPool& pool);

}  // namespace voxtally
