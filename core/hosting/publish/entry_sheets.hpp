// One entry's tables of per-case scores, read by the benchmark's rules and with no other in view.
#pragma once

#include <string>

#include "evaluation/imports/score_sheet.hpp"
#include "evaluation/submission.hpp"

namespace voxtally {

/// The metrics that the task lists or, with none, all of its kind. The first ranks.
std::vector<Metric> imported_metrics(const Task& task);

/// By the id of a metric of the task, with fractions for percentages and the declared names for
/// classes. Throws an Error where a table is malformed, or that of the ranking metric is absent.
Sheets read_entry_sheets(const std::string& id, const SubmittedTask& sent, Diagnostics& warnings);

}  // namespace voxtally
