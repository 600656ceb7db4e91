// Results for a paper or a notebook.
#pragma once

#include <string>

#include "report/ranking.hpp"
#include "report/report.hpp"

namespace voxtally {

/// `tabular` environments that need no package: for each task its scores, classes and subgroups.
std::string latex_tables(const Report& report);
std::string latex_tables(const TaskRanking& ranking);

/// One file that needs no script, font or network.
std::string html_ranking(const TaskRanking& ranking);

}  // namespace voxtally
