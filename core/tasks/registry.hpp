// The task kinds that the command line, the benchmark format and the site know.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "tasks/task_kind.hpp"

namespace voxtally {

std::span<const TaskKind> task_kinds();
std::vector<std::string> task_kind_ids();

/// Throws an Error that lists the kinds, where there is none of this id.
const TaskKind& task_kind(std::string_view id);

/// A task of this kind with every option at its default.
TaskSpec default_spec(const TaskKind& kind);

/// Throws an Error that lists the kind's metrics, where it has none of some id.
std::vector<Metric> named_metrics(const TaskSpec& spec, std::span<const std::string> ids);

/// The metrics that the task lists or, with none listed, the usual ones for this table.
std::vector<Metric> reported_metrics(const TaskSpec& spec, const CaseTable& table);

}  // namespace voxtally
