// The rules for predictions on a private split that can be checked without its labels.
#pragma once

#include <cstddef>
#include <string>

#include "evaluation/open_task.hpp"
#include "evaluation/submission.hpp"
#include "hosting/folder.hpp"

namespace voxtally {

/// Throws an Error where the predictions hold a manifest of another team than `team`. Nobody can
/// change one that is encrypted with them, so a copy of the ciphertext is of no use.
void require_author(const Source& predictions, const std::string& team);

/// Throws an Error where a task has more runs than the benchmark allows.
void require_few_runs(const Benchmark& benchmark, const SubmittedTask& sent);

/// Decodes every run and compares its cases with the public list, whose length it returns.
std::size_t check_against_list(const BenchmarkFolder& folder, const Split& split,
                               const SubmittedTask& sent, Runtime& runtime);

/// All of these. Throws an Error with the problems, which may quote the predictions.
void check_private_predictions(const BenchmarkFolder& folder, const Split& split,
                               const Source& predictions, const std::string& team,
                               ThreadPool& pool);

}  // namespace voxtally
