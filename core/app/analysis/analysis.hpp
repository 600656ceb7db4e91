// The scores of one submission, with their intervals and subgroups.
#pragma once

#include "app/evidence.hpp"
#include "app/json.hpp"
#include "base/thread_pool.hpp"

namespace voxtally {

/// An object with `tasks`, one object for each of the evidence's tasks, and the scores that span
/// tasks. A task has `scores`, a list of {subgroup, class, metric, value, low, high, n, ...}.
Json analyse(const Evidence& evidence, ThreadPool& pool);

}  // namespace voxtally
