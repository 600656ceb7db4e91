// The references of a classification task.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tasks/task_kind.hpp"

namespace voxtally {

std::unique_ptr<Reference> open_class_reference(const Source& source, const TaskContext& context);

/// Reads a prediction against the declared classes alone, and returns the ids of its rows.
std::vector<std::string> check_classes(const Source& prediction, const TaskContext& context);

}  // namespace voxtally
