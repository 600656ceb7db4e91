// Detection from tables with a row a scan: lesion counts against predicted volumes and
// probabilities, in the columns that BenchX's authors use.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/reader.hpp"

namespace voxtally::detection {

/// Whether the source is one table that counts lesions.
bool counts_lesions(const Source& source);

/// Whether the task lists a metric that only volumes can give.
bool needs_volumes(const TaskSpec& spec);

std::unique_ptr<Reference> open_scan_table(const Source& source, const TaskContext& context);

/// Reads every row of a prediction, and returns its cases.
std::vector<std::string> check_scan_table(const Source& source, const TaskContext& context);

std::string scan_table_example(const TaskSpec& spec, std::span<const std::string> case_ids);

}  // namespace voxtally::detection
