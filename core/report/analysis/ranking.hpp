// The statistics of a leaderboard. site/src/formats/ranking.ts describes the JSON.
#pragma once

#include <span>

#include "base/thread_pool.hpp"
#include "evaluation/entries.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

/// A `SplitRanking` of one split and track, with a `TaskRanking` for each of `tasks` that has
/// entrants. Categories find a model in their tasks by its id.
Json rank_split(const Benchmark& benchmark, std::span<const TaskEntries> tasks, ThreadPool& pool);

/// A `Shift` for each model that has entered the task on both splits.
Json shift_between(const StatisticsSpec& settings, const TaskEntries& inside,
                   const TaskEntries& outside, ThreadPool& pool);

/// For the ranking metric and class "all", a `PairedScore` for each two entrants in turn: the
/// first against the second, the third against the fourth. It serves for a model on two tracks.
Json compare_in_turn(const StatisticsSpec& settings, const TaskEntries& entries, ThreadPool& pool);

}  // namespace voxtally
