// Whether the values of a whole run mean what they were taken for.
#pragma once

#include <string>

#include "base/error.hpp"
#include "metrics/case_table.hpp"
#include "tasks/resolved_task.hpp"

namespace voxtally {

struct RunSides {
  std::string reference_name{};
  std::string prediction_name{};
  /// Nothing may then be said of the references' values, nor refused for how it compares to them.
  bool is_private = false;
};

/// Throws an Error, with the readings to choose from, on grey levels, a background that is not 0, a
/// void label, two numberings or a label that no reference has. Where only the references' labels
/// are classes, it takes the others out of the table.
void conclude_values(CaseTable& table, const ResolvedTask& task, const RunSides& sides,
                     Diagnostics& diagnostics);

}  // namespace voxtally
