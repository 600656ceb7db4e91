// From a task's references and any number of runs to case tables. The rules on missing and
// surplus predictions are applied here, for all kinds alike.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dataset/coverage.hpp"
#include "dataset/reader.hpp"

namespace voxtally {

/// The cases whose position in id order leaves the remainder `index` when divided by `count`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Called after each case, from any thread but never from two at once.
using CaseDone = std::function<void(const std::string& case_id)>;

/// One table a prediction. Each reference case is decoded once. Problems go to the context's
/// diagnostics, and the tables are not to be used if there are errors among them.
/// Tables of shards need `Reference::conclude` once they are merged.
std::vector<CaseTable> evaluate(const Reference& reference,
                                std::span<const CaseIndex* const> predictions,
                                const TaskContext& context, Shard shard = {},
                                const CaseDone& case_done = {});

}  // namespace voxtally
