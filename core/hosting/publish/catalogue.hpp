// The parts of a leaderboard that describe and list: the benchmark, its entries and its log.
#pragma once

#include <optional>
#include <span>
#include <vector>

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

struct EntryList {
  std::vector<Submission> submissions{};
  /// The benchmark's, and what teams have asked for.
  Embargo embargo{};
};

/// An entry whose update has not been admitted keeps the manifest that was. Any other that cannot
/// be opened is left out, with a warning. Throws an Error where the
/// benchmark's embargo names a split or a submission that does not exist.
EntryList read_entry_list(const BenchmarkFolder& folder, Diagnostics& diagnostics);

/// Records one submission's errors as warnings, since they must not stop the others.
void warn_of(std::span<const Problem> problems, Diagnostics& diagnostics);

}  // namespace voxtally
