// Validating a submission before it is sent, with no private labels.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"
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

}  // namespace voxtally
