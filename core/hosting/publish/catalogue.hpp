// The parts of a leaderboard that describe and list: the benchmark, its entries and its log.
// site/src/formats/leaderboard.ts has the JSON.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "hosting/submissions.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// A `BenchmarkInfo`.
Json benchmark_json(const Benchmark& benchmark);

/// An `Entry`.
Json entry_json(const Benchmark& benchmark, const Submission& submission);

/// A `Ledger`, or null.
Json ledger_summary(const std::optional<Ledger>& ledger);

/// The `LogItem`s of a leaderboard's boards, and those of the `earlier` log that it no longer
/// gives: of other releases, and of private predictions that were replaced or withdrawn.
Json experiment_log(const Json& leaderboard, const Json& earlier, const Embargo& embargo);

}  // namespace voxtally
