// Reading the files of any kind of task.
#pragma once

#include "tasks/registry.hpp"

namespace voxtally {

/// Throws an Error with all that is wrong short of decoding cases.
inline std::unique_ptr<Reference> open_reference(const Source& source, const TaskContext& context) {
  return task_kind(context.spec.kind).open(source, context);
}

/// Validates one run with no labels at hand and returns the ids that it holds, ascending.
inline std::vector<std::string> check_prediction(const Source& source, const TaskContext& context) {
  return task_kind(context.spec.kind).check(source, context);
}

/// An example of the files that a participant sends for these cases, as text.
inline std::string example_layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  return task_kind(spec.kind).layout(spec, case_ids);
}

/// Whether each of a prediction's tables is a case. Otherwise each is a run.
inline bool tables_are_cases(const TaskSpec& spec) { return task_kind(spec.kind).tables_are_cases; }

}  // namespace voxtally
