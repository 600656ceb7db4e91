// All submissions scored on one split.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "app/evidence.hpp"
#include "app/hosting/cache.hpp"
#include "app/hosting/folder.hpp"

namespace voxtally {

/// One submission on one split.
struct Attempt {
  const Submission* submission = nullptr;
  /// "scored", "failed" or "waiting".
  std::string status = "scored";
  std::string date{};
  /// Empty on a public split.
  std::string submission_sha256{};
  Source predictions{};
  std::map<const Task*, std::vector<RunEvidence>> runs{};
  /// Why it failed. On a private split these may tell of the labels.
  std::vector<Problem> problems{};

  [[nodiscard]] bool is_scored() const { return status == "scored"; }
  void fail_with(std::span<const Problem> found);
};

struct ScoredSplit {
  const Split* split = nullptr;
  /// The tasks that have references, without runs.
  std::vector<TaskEvidence> tasks{};
  std::vector<Attempt> attempts{};
};

/// The submissions that have predictions for the split. Where a ledger gates a private split, those
/// that it has not admitted are waiting, and their predictions stay unread.
std::vector<Attempt> find_attempts(const BenchmarkFolder& folder, const Split& split,
                                   std::span<const Submission> submissions);

/// Scores the attempts on the open tasks. One that fails on any task has failed on the split.
void score_attempts(const Benchmark& benchmark, std::span<const std::unique_ptr<OpenTask>> tasks,
                    ScoredSplit& scored, Cache& cache);

/// The evidence of open tasks, with their datasets' patients but no runs.
std::vector<TaskEvidence> reference_evidence(std::span<const std::unique_ptr<OpenTask>> tasks);

}  // namespace voxtally
