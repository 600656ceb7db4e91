// References that look like mistakes: unreadable, empty, or with a spacing unlike the others'.
#pragma once

#include <span>

#include "hosting/references.hpp"

namespace voxtally {

/// Decodes every reference of the task. One that cannot be is an error, and an odd one a warning.
void report_odd_references(const Task& task, std::span<const OpenSplit> splits, Runtime& runtime);

}  // namespace voxtally
