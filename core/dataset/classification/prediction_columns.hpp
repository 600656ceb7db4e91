// Which columns of a prediction table hold what.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dataset/classification/truth.hpp"
#include "io/tables/csv.hpp"

namespace voxtally {

struct PredictionColumns {
  /// Each class is a finding of its own; otherwise a case has exactly one class.
  bool multilabel = false;
  std::vector<std::string> classes{};
  /// One a class, or empty for a table of labels alone. Of two exclusive classes, one may have no
  /// column, and takes what the other leaves.
  std::vector<std::optional<std::size_t>> probabilities{};
  std::optional<std::size_t> label{};
};

/// The column whose name says that it holds predicted labels.
std::optional<std::size_t> answer_column(const CsvTable& table);

/// Throws an Error where a column that the reference or the metrics call for is absent.
PredictionColumns find_prediction_columns(const CsvTable& table, const Truth& truth,
                                          const TaskContext& context);

}  // namespace voxtally
