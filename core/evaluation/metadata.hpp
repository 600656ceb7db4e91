// From a table about the cases to their cohort.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "evaluation/benchmark.hpp"
#include "io/tables/csv.hpp"
#include "metrics/cohort.hpp"

namespace voxtally {

/// The metadata columns that the task's subgroups and site name.
std::vector<std::string> attribute_columns(const Task& task);

/// The column of case ids: the one that names the most cases. Among equals it is the first, and
/// then one with a usual name.
std::size_t best_id_column(const CsvTable& table,
                           const std::function<std::size_t(std::size_t column)>& cases_named);

/// Reads the task's patient and attribute columns. A case of pooled `frames` may be listed under
/// its frames' ids. Throws an Error where a column is absent or a case has no patient.
Cohort read_cohort(const Task& task, std::span<const std::string> case_ids,
                   const std::optional<File>& metadata, Diagnostics& diagnostics,
                   std::span<const std::vector<std::string>> frames = {});

}  // namespace voxtally
