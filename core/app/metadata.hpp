// From a table about the cases to their cohort.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/benchmark.hpp"
#include "base/error.hpp"
#include "io/source.hpp"
#include "model/cohort.hpp"

namespace voxtally {

/// The metadata columns that the task's subgroups and site name.
std::vector<std::string> attribute_columns(const Task& task);

/// Reads the task's patient and attribute columns; the case id is the table's first column or,
/// if it matches more cases, one with a usual name. A case of pooled `frames` may be listed under
/// its frames' ids. Throws an Error where a column is absent or a case has no patient.
Cohort read_cohort(const Task& task, std::span<const std::string> case_ids,
                   const std::optional<File>& metadata, Diagnostics& diagnostics,
                   std::span<const std::vector<std::string>> frames = {});

}  // namespace voxtally
