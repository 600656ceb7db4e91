// A submission's results as JSON and CSV. They hold no paths, so that any machine writes the same.
#pragma once

#include <string>
#include <vector>

#include "evaluation/evidence.hpp"
#include "io/tables/json.hpp"
#include "metrics/metric.hpp"
#include "voxtally/voxtally.hpp"

namespace voxtally {

/// NaN for null.
double number_or_undefined(const Json& value);

/// The metrics that a task reports; the first ranks.
std::vector<Metric> task_metrics(const TaskEvidence& evidence);

/// `analysis` is what `analyse` gave for the evidence.
Json report_json(const Evidence& evidence, const Json& analysis);

std::vector<Score> summary_scores(const Evidence& evidence, const Json& analysis);

/// subgroup,class,metric,value,low,high,n and, for a benchmark, task.
std::string summary_csv(const Evidence& evidence, const Json& analysis);

/// case,class,metric,value and, for a benchmark or several runs, task and run.
std::string cases_csv(const Evidence& evidence);

}  // namespace voxtally
