// The parts of a leaderboard that describe and list: the benchmark, its entries and its log.
#pragma once

#include <optional>
#include <span>

#include "hosting/leaderboard.hpp"
#include "hosting/submissions.hpp"

namespace voxtally {

BenchmarkInfo benchmark_info(const Benchmark& benchmark);

Entry entry_of(const Benchmark& benchmark, const Submission& submission);

std::optional<LedgerSummary> ledger_summary(const std::optional<Ledger>& ledger);

/// The items of a leaderboard's boards, and those of the `earlier` log that it no longer gives: of
/// other releases, and of private predictions that were replaced or withdrawn.
std::vector<LogItem> experiment_log(const Leaderboard& leaderboard,
                                    std::span<const LogItem> earlier, const Embargo& embargo);

}  // namespace voxtally
