// Joining case ids: which are missing, which are surplus, and why.
#pragma once

#include <span>
#include <string>

#include "dataset/reader.hpp"

namespace voxtally {

/// Reports the expected cases that a prediction lacks, as the policy says, and its surplus ones.
/// Both lists ascend.
void check_coverage(std::span<const std::string> expected, std::span<const std::string> found,
                    const std::string& prediction_name, const TaskContext& context);

/// Where one of `found` is one of `wanted` in another spelling, the cause and its fix. Else empty.
std::string explain_unmatched(std::span<const std::string> wanted,
                              std::span<const std::string> found);

}  // namespace voxtally
