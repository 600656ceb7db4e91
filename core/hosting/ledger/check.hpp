// Validating a submission with no private labels: before it is sent, and before an access is spent.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
#include "evaluation/submission.hpp"
#include "hosting/folder.hpp"

namespace voxtally {

struct CheckedTask {
  std::string split{};
  /// Empty for encrypted predictions, of which only the form and the right of access are checked.
  std::string task{};
  std::size_t runs = 0;
  std::size_t cases = 0;
};

/// Checks the manifest, and the predictions for every split or only for `split_id`: on a private
/// split against its public list of cases, and on a public one against the references. The flags
/// that the leaderboard would show are warnings. Throws an Error with all problems.
std::vector<CheckedTask> check_submission(const BenchmarkFolder& folder, const std::string& path,
                                          const std::string& split_id, Runtime& runtime);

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
