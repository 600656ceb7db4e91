// The bytes of the files that hold a report or a ranking.
#pragma once

#include <string>

#include "report/ranking.hpp"
#include "report/report.hpp"

namespace voxtally {

std::string report_json(const Report& report);
std::string ranking_json(TaskRanking ranking, Bootstrap bootstrap);

/// subgroup,class,metric,value,low,high,n and, for a benchmark, task.
std::string summary_csv(const Report& report);
/// model,subgroup,class,metric,value,low,high,n.
std::string summary_csv(const TaskRanking& ranking);
/// case,class,metric,value and, for a benchmark or several runs, task and run.
std::string cases_csv(const Report& report);

/// One file that needs no script, font or network.
std::string html_report(const Report& report);

/// As JSON has them, but a text without its quotes.
std::string option_text(const OptionValue& value);
std::string class_text(const ClassConventions& own, bool in_pixels);

}  // namespace voxtally
