// Dividing a task's files between two splits, so that each case moves whole.
#pragma once

#include <vector>

#include "evaluation/open_task.hpp"
#include "hosting/curation/split_transaction.hpp"
#include "hosting/folder.hpp"

namespace voxtally {

/// Adds the task's references, metadata and images to `changes`. `held_out` has a value for each
/// case. Throws an Error where either side would not read as the cases that it is given.
void move_cases(const BenchmarkFolder& folder, const OpenTask& open,
                const std::vector<bool>& held_out, const Split& from, const Split& to,
                SplitChanges& changes);

}  // namespace voxtally
