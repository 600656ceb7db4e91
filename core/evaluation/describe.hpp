// Task kinds, metrics and problems as JSON, which is how the site learns of them.
#pragma once

#include <span>

#include "base/error.hpp"
#include "io/tables/json.hpp"
#include "metrics/metric.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// Every kind with its options and metrics.
Json describe_kinds();

Json describe_metrics(std::span<const Metric> metrics);

/// Every option's value, the policy on missing predictions, and the classes' own settings.
Json describe_conventions(const TaskSpec& spec);

/// Of all in a task's definition that can change its case tables.
std::string task_sha256(const TaskSpec& spec);

Json describe_problems(std::span<const Problem> problems);

}  // namespace voxtally
