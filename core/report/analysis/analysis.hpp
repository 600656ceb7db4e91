// The statistics of one submission. site/src/formats/analysis.ts describes the JSON.
#pragma once

#include "base/thread_pool.hpp"
#include "evaluation/evidence.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// An `Analysis`: for each of the evidence's tasks, its scores with their intervals and subgroups,
/// and the scores that span tasks.
Json analyse(const Evidence& evidence, ThreadPool& pool);

/// A `PairedComparison` of two submissions to one split. Throws an Error where their cases differ.
Json compare_submissions(const Evidence& first, const Evidence& second, ThreadPool& pool);

/// From a `PlacementRequest` to a `Placement`.
Json place_among(const Json& request);

}  // namespace voxtally
