// What reference and prediction tables share: rows found by id, and classes found by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/csv.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

struct RowOfId {
  std::string_view id{};
  std::size_t row = 0;
};

/// Ordered by id. Blank and repeated ids, and a table with no row, are recorded as errors.
std::vector<RowOfId> rows_by_id(const CsvTable& table, Diagnostics& problems);

/// All that files may call a declared class: its name, its aliases and its label numbers, which
/// by default count from 0.
std::vector<std::string> spellings_of(const TaskSpec& spec, std::size_t class_index);

/// Turns the cells of a label column into class names.
class LabelNames {
 public:
  /// Where the task declares no classes, `known` lends its letter case.
  LabelNames(const TaskSpec& spec, std::span<const std::string> known);

  /// Empty, with an error recorded, for a blank cell or one that is not a declared class.
  std::string read(const CsvTable& table, std::size_t row, std::size_t column,
                   Diagnostics& problems) const;

 private:
  std::map<std::string, std::string> by_lower_spelling_;
  std::vector<std::string> declared_;
};

/// Without repeats or blanks, numbers first.
std::vector<std::string> distinct_classes(std::span<const std::string> labels);

/// The place of `value` in a list that is known to hold it.
std::size_t position_of(std::span<const std::string> values, std::string_view value);

}  // namespace voxtally
