// A ranking of imported scores in the terminal.
#pragma once

#include "report/ranking.hpp"

namespace voxtally {

void print_ranking(const TaskRanking& ranking);

}  // namespace voxtally
