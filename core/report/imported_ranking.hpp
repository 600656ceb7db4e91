// Ranking the per-case scores that other tools made.
#pragma once

#include <string>

#include "evaluation/imports/imported.hpp"
#include "report/ranking.hpp"

namespace voxtally {

/// On the common cases, with each model's coverage.
TaskRanking rank_imported(const ImportedScores& scores, const StatisticsSpec& settings,
                          ThreadPool& pool, std::size_t most_classes = kMostBoardClasses);

/// metric,class,better,worse,pairs,p,p_holm. Each test reads all the cases that its two models
/// have.
std::string pairs_csv(const ImportedScores& scores, ThreadPool& pool);

}  // namespace voxtally
