// The reference table of a classification task.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "dataset/reader.hpp"

namespace voxtally {

/// A table has one class a case in a label column, a column of 0 and 1 for each finding, or both.
struct Truth {
  std::vector<std::string> case_ids{};
  /// For each case, the ids of its rows, ascending; empty where rows are not pooled.
  std::vector<std::vector<std::string>> frames{};

  /// The label column's name, one class a case, and the classes; all empty without that column.
  std::string label_column{};
  std::vector<std::string> labels{};
  std::vector<std::string> label_classes{};

  std::vector<std::string> findings{};
  /// At `[case * findings.size() + finding]`.
  std::vector<std::uint8_t> present{};
  /// One finding a case, or empty for a case with none. Empty without that column.
  std::vector<std::string> primary{};

  /// For each other column, why it is not a finding: an error only if a prediction takes it for
  /// one.
  std::map<std::string, Problem> other_columns{};
};

/// Throws an Error with all that is wrong with the table.
Truth read_truth(const File& file, const TaskSpec& spec);

}  // namespace voxtally
