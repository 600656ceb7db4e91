// From a plan to its evaluation: at once, through a cache, or in shards.
#pragma once

#include <span>
#include <string>

#include "dataset/evaluate.hpp"
#include "evaluation/plan.hpp"

namespace voxtally {

/// Scores every case. Throws an Error with all problems if any is an error.
SplitEvaluation evaluate_plan(const Plan& plan, Runtime& runtime);
SplitEvaluation evaluate_cached(const Plan& plan, const std::string& cache_folder,
                                Runtime& runtime);

/// With hashes but empty tables. Throws an Error where a run could not be opened.
SplitEvaluation hash_plan(const Plan& plan, Runtime& runtime);

/// The bytes of a file with the shard's rows of every task and run.
std::string score_shard(const Plan& plan, Shard shard, Runtime& runtime);

/// Throws an Error where a file was made from other inputs, or a case is missing or repeated.
SplitEvaluation merge_shards(const Plan& plan, std::span<const File> files, Runtime& runtime);

}  // namespace voxtally
