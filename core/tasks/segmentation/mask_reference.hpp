// The references of a segmentation task.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tasks/task_kind.hpp"

namespace voxtally {

std::unique_ptr<Reference> open_mask_reference(const Source& source, const TaskContext& context);

/// Decodes every case of a prediction, and returns their ids.
std::vector<std::string> check_masks(const Source& prediction, const TaskContext& context);

}  // namespace voxtally
