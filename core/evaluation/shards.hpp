// Other ways from a plan to the evidence that `gather` gives: through a cache, or in shards.
#pragma once

#include <span>
#include <string>

#include "dataset/evaluate.hpp"
#include "evaluation/evidence.hpp"
#include "evaluation/plan.hpp"

namespace voxtally {

Evidence gather_cached(const Plan& plan, const std::string& cache_folder, Runtime& runtime);

/// The bytes of a file with the shard's rows of every task and run.
std::string score_shard(const Plan& plan, Shard shard, Runtime& runtime);

/// Throws an Error where a file was made from other inputs, or a case is missing or repeated.
Evidence merge_shards(const Plan& plan, std::span<const File> files, Runtime& runtime);

}  // namespace voxtally
