// Dividing a task's files between two splits, so that each case moves whole.
#pragma once

#include <vector>

#include "app/hosting/folder.hpp"
#include "app/hosting/split_transaction.hpp"
#include "app/open_task.hpp"

namespace voxtally {

/// Adds the task's references, metadata and images to `changes`. `held_out` has a value for each
/// case. Throws an Error where either side would not read as the cases that it is given.
void move_cases(const BenchmarkFolder& folder, const OpenTask& open,
                const std::vector<bool>& held_out, const Split& from, const Split& to,
                SplitChanges& changes);

}  // namespace voxtally
