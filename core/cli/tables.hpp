// Reports and rankings in the terminal.
#pragma once

#include "report/ranking.hpp"
#include "report/report.hpp"

namespace voxtally {

void print_scores(const Report& report);

void print_ranking(const TaskRanking& ranking);

}  // namespace voxtally
