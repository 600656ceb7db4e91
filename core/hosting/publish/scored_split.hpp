// All submissions scored on one split.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "evaluation/cache.hpp"
#include "hosting/submissions.hpp"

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
  /// Until it is certain to count, and they join the evaluations.
  std::map<const Task*, std::vector<ModelRun>> runs{};
  /// Why it failed. On a private split these may tell of the labels.
  std::vector<Problem> problems{};
  /// The entry's other accesses to the split, the latest first.
  std::vector<const LedgerEntry*> earlier{};
  /// Where an earlier access stands in for the entry's present files: their status.
  std::string update_status{};

  [[nodiscard]] bool is_scored() const { return status == "scored"; }
  void fail_with(std::span<const Problem> found);
};

struct ScoredSplit {
  const Split* split = nullptr;
  /// The tasks that have references.
  std::vector<Evaluation> tasks{};
  std::vector<Attempt> attempts{};
  SecretKey key{};
  /// The (entry, hash) pairs that the published leaderboard has scored.
  std::set<std::pair<std::string, std::string>> shown_before{};
};

/// The submissions that have predictions for the split. Where a ledger gates a private split, those
/// that it has not admitted are waiting, and their predictions stay unread.
std::vector<Attempt> find_attempts(const BenchmarkFolder& folder, const Split& split,
                                   std::span<const Submission> submissions);

/// Scores the attempts on the open tasks. One that fails on any task has failed on the split. An
/// entry that waits or fails keeps the score of its latest access that does not.
void score_attempts(const BenchmarkFolder& folder, const OpenTasks& tasks, ScoredSplit& scored,
                    Cache& cache);

}  // namespace voxtally
