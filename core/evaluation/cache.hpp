// Scoring many runs of one task together, and keeping what was scored under the hash of its inputs.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dataset/evaluate.hpp"
#include "evaluation/open_task.hpp"

namespace voxtally {

/// Stands for a run's case table: the evaluator, the task's rules and both sides' contents.
std::string run_key(const Evaluation& evaluation, const ModelRun& run);

struct RunJob {
  const CaseIndex* prediction = nullptr;
  /// Has its hashes, and receives its table.
  ModelRun* run = nullptr;
  /// Not empty where the run could not be scored.
  std::vector<Problem> problems{};
};

/// Tasks are stored in pieces of a few cases each, so that a killed run loses little.
struct Cache {
  /// Empty for no cache.
  std::string folder{};
  /// Only this share of the pieces is scored and stored, and no table is given back.
  std::optional<Shard> shard{};
  /// Counts of cases, once for each run.
  std::size_t scored = 0;
  std::size_t reused = 0;
  /// Of all tasks so far, which deals them out evenly to the shards.
  std::size_t pieces_seen = 0;
};

/// Fills each job's table or problems. A reference case is decoded once for all the runs that need
/// it, and a broken run does not stop the others. Throws an Error where a reference is broken.
void score_runs(const OpenTask& task, const Evaluation& evaluation, std::span<RunJob> jobs,
                Cache& cache);

}  // namespace voxtally
