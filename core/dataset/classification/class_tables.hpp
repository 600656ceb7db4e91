// The tables of a classification task: their rows and class names, the reference, and a run.
#pragma once

#include "dataset/kind_reader.hpp"
#include "io/tables/csv.hpp"
#include "tasks/classification/class_scores.hpp"

namespace voxtally {

inline constexpr std::size_t kMostLabelClasses = 2000;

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
                                          const ReadContext& context);

/// One run, with its frames pooled into the reference's cases.
struct Predictions : CaseIndex {
  /// One a class, or none for a table of labels alone.
  [[nodiscard]] std::span<const double> probabilities_of(std::size_t case_index) const {
    const std::size_t width = columns.probabilities.size();
    return std::span(probabilities).subspan(case_index * width, width);
  }

  PredictionColumns columns{};
  std::vector<double> probabilities{};
  /// One class a case: the one given, else the most probable. Empty for findings alone.
  std::vector<std::string> labels{};
  /// For each case, how many of its frames have no row.
  std::vector<std::size_t> absent_frames{};
};

/// Throws an Error with all that is wrong with the table.
std::unique_ptr<Predictions> read_predictions(const File& file, const Truth& truth,
                                              const ReadContext& context);

/// Adds a hint where a class follows another class's column or label, or the opposite of its own.
void add_class_hints(const Truth& truth, const Predictions& predictions, Diagnostics& diagnostics);

/// For references that come from no file.
std::unique_ptr<Reference> class_reference(Truth truth, const ReadContext& context);

}  // namespace voxtally
