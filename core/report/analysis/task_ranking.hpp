// Rankings as JSON. See site/src/formats/ranking.ts.
#pragma once

#include "io/tables/json.hpp"
#include "report/analysis/categories.hpp"
#include "report/analysis/study.hpp"

namespace voxtally::stats {

/// A leaderboard has subgroups class by class only where the classes are this few.
inline constexpr std::size_t kMostBoardClasses = 4;

/// A `TaskRanking` of the study's entrants. `scores` receives what categories are made of.
Json rank_task(const Study& study, TaskScores& scores);

}  // namespace voxtally::stats
