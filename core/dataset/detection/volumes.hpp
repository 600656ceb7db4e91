// Detection from label maps and confidence maps.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dataset/reader.hpp"

namespace voxtally::detection {

std::unique_ptr<Reference> open_volumes(const Source& source, const TaskContext& context);

/// Reads every file of a prediction, and returns its cases.
std::vector<std::string> check_volumes(const Source& source, const TaskContext& context);

}  // namespace voxtally::detection
