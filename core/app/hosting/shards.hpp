// Other ways from a plan to the evidence that `gather` gives: through a cache, or in shards.
#pragma once

#include <span>
#include <string>

#include "app/evidence.hpp"
#include "app/plan.hpp"
#include "tasks/evaluate.hpp"

namespace voxtally {

Evidence gather_cached(const Plan& plan, const std::string& cache_folder, Workbench& workbench);

/// The bytes of a file with the shard's rows of every task and run.
std::string score_shard(const Plan& plan, Shard shard, Workbench& workbench);

/// Throws an Error where a file was made from other inputs, or a case is missing or repeated.
Evidence merge_shards(const Plan& plan, std::span<const File> files, Workbench& workbench);

}  // namespace voxtally
