// The only way from the statistics of a private split to a published file.
#pragma once

#include "evaluation/benchmark.hpp"
#include "hosting/publish/disclosure.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// A copy with only the fields on the allow-list, at any depth, and with every real rounded. Runs
/// have figures of their own only up to the number that the benchmark asks for.
Json publishable(const Json& statistics, const Privacy& privacy);

/// From a `TaskRanking` to a `TaskBoard`: as `publishable`, with small groups suppressed and with
/// no name that only the private files know.
Json publishable_ranking(Json ranking, const Task& task, const Disclosure& disclosure,
                         const Privacy& privacy);

/// Whether a published standing shows this score.
bool is_shown(const Json& standing, const Json& subgroup, const Json& class_name,
              const Json& metric);

}  // namespace voxtally
