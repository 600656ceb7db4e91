// Submissions that hold per-case scores from another tool, in place of predictions.
#pragma once

#include <string>
#include <vector>

#include "app/analysis/imported.hpp"
#include "app/hosting/scored_split.hpp"
#include "app/submission.hpp"

namespace voxtally {

/// What would be the runs of predictions are here the tables of the metrics.
Source all_files(const SubmittedTask& sent);

/// The attempts of one track that have tables for the task.
std::vector<ModelFiles> imported_models(const Benchmark& benchmark, const ScoredSplit& scored,
                                        const Task& task, const std::string& track,
                                        Diagnostics& diagnostics);

}  // namespace voxtally
