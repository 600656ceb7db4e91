// Which columns of a prediction table hold what.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/classification/class_tables.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kPrefix = "prob_";

using MaybeColumn = std::optional<std::size_t>;

bool has_fractions(const CsvTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const double value = table.number(row, column).value_or(0);
    if (value != std::trunc(value)) return true;
  }
  return false;
}

MaybeColumn class_column(const CsvTable& table, const std::string& name, const TaskSpec& spec,
                         std::string_view prefix) {
  const std::vector<std::string> spellings =
      spec.classes.empty()
          ? std::vector{name}
          : spellings_of(spec, std::ranges::find(spec.classes, name, &ClassSpec::name) -
                                   spec.classes.begin());
  for (const std::string& spelling : spellings) {
    const MaybeColumn column = table.find(formatted("{}{}", prefix, spelling));
    if (column && column != table.id_column()) return column;
  }
  return std::nullopt;
}

MaybeColumn probability_column(const CsvTable& table, const std::string& name,
                               const ReadContext& context) {
  const MaybeColumn prefixed = class_column(table, name, context.task, kPrefix);
  const MaybeColumn bare = class_column(table, name, context.task, "");
  if (!prefixed || !bare) return prefixed ? prefixed : bare;
  const std::string& used = table.header()[*prefixed];
  Problem problem{.code = "ambiguous-columns",
                  .file = table.file_name(),
                  .message = formatted("Both {} and {} are there.", table.header()[*bare], used),
                  .remedy = "Keep the one that holds the probabilities."};
  if (has_fractions(table, *bare)) fail(problem);
  problem.message += formatted(" Only {} is scored.", used);
  context.diagnostics.warn(problem);
  return prefixed;
}

MaybeColumn lone_probability_column(const CsvTable& table) {
  return table.find({"probability", "prob", "score", "prob_label", "p"});
}

/// A table with both may have the truth copied beside the answer, which would score 1.
MaybeColumn predicted_label_column(const CsvTable& table, const std::string& in_reference) {
  const MaybeColumn same = table.find({in_reference, "label"});
  const MaybeColumn other = answer_column(table);
  if (!same || !other || same == other) return same ? same : other;
  fail({.code = "ambiguous-columns",
        .file = table.file_name(),
        .message =
            formatted("Both {} and {} are there.", table.header()[*same], table.header()[*other]),
        .remedy = "Keep the one that holds your predictions."});
}

void report_absent(const CsvTable& table, const PredictionColumns& columns) {
  Diagnostics problems;
  for (std::size_t index = 0; index < columns.classes.size(); ++index) {
    if (columns.probabilities[index]) continue;
    problems.add({.code = "missing-column",
                  .file = table.file_name(),
                  .message = formatted("There is no column {0} or prob_{0}. Found {1}.",
                                       columns.classes[index], list_some(table.header())),
                  .remedy = "Add a column of probabilities for each class of the reference."});
  }
  problems.throw_if_errors();
}

void reject_damaged_findings(const CsvTable& table, const Truth& truth) {
  Diagnostics problems;
  for (const auto& [name, problem] : truth.other_columns) {
    const MaybeColumn bare = table.find(name);
    if (table.find(formatted("{}{}", kPrefix, name)) || (bare && has_fractions(table, *bare))) {
      problems.add(problem);
    }
  }
  problems.throw_if_errors();
}

void find_finding_columns(const CsvTable& table, const Truth& truth, const ReadContext& context,
                          PredictionColumns& columns) {
  columns.classes = truth.findings;
  for (const std::string& name : truth.findings) {
    columns.probabilities.push_back(probability_column(table, name, context));
  }
  if (truth.findings.size() == 1 && !columns.probabilities.front()) {
    columns.probabilities.front() = lone_probability_column(table);
  }
  report_absent(table, columns);
  if (context.task.classes.empty()) reject_damaged_findings(table, truth);
}

/// The reference's classes and, where none are declared, those that only the prediction has.
std::vector<std::string> exclusive_classes(const CsvTable& table, const Truth& truth,
                                           const TaskSpec& spec, MaybeColumn label) {
  std::vector<std::string> classes = truth.label_classes;
  if (!spec.classes.empty()) return classes;
  std::vector<MaybeColumn> taken{lone_probability_column(table)};
  for (const std::string& name : classes) taken.push_back(class_column(table, name, spec, kPrefix));
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (parse_integer(name) && column != table.id_column()) classes.push_back(name);
    if (to_lower(name).starts_with(kPrefix) && std::ranges::count(taken, column) == 0) {
      classes.push_back(name.substr(kPrefix.size()));
    }
  }
  const LabelNames names(spec, classes);
  Diagnostics reported_later;
  for (std::size_t row = 0; label && row < table.row_count(); ++row) {
    classes.push_back(names.read(table, row, *label, reported_later));
  }
  return distinct_classes(classes);
}

void find_exclusive_columns(const CsvTable& table, const Truth& truth, const ReadContext& context,
                            PredictionColumns& columns) {
  MaybeColumn lone = lone_probability_column(table);
  if (columns.label && has_fractions(table, *columns.label) &&
      std::ranges::all_of(truth.label_classes, [](const auto& name) { return name.size() == 1; })) {
    lone = std::exchange(columns.label, std::nullopt);
  }
  columns.classes = exclusive_classes(table, truth, context.task, columns.label);
  const auto is_bit = [](const std::string& name) { return name == "0" || name == "1"; };
  const bool bits = std::ranges::all_of(columns.classes, is_bit);
  if (bits && lone) columns.classes = {"0", "1"};
  for (const std::string& name : columns.classes) {
    columns.probabilities.push_back(probability_column(table, name, context));
  }

  const bool two = columns.classes.size() == 2;
  const auto absent =
      static_cast<std::size_t>(std::ranges::count(columns.probabilities, MaybeColumn()));
  if (two && absent == 1) return;
  if (two && absent == 2 && lone && (bits || !context.task.classes.empty())) {
    columns.probabilities.back() = lone;
  } else if (absent == columns.classes.size() && columns.label) {
    columns.probabilities.clear();
  } else {
    report_absent(table, columns);
  }
}

}  // namespace

std::optional<std::size_t> answer_column(const CsvTable& table) {
  return table.find({"prediction", "predicted", "pred", "predicted_label", "pred_label", "y_pred"});
}

PredictionColumns find_prediction_columns(const CsvTable& table, const Truth& truth,
                                          const ReadContext& context) {
  PredictionColumns columns;
  if (!truth.label_column.empty()) {
    columns.label = predicted_label_column(table, truth.label_column);
  }
  // Beside a label column, a column of 0 and 1 that nobody predicts is metadata.
  columns.multilabel =
      truth.label_column.empty() || std::ranges::any_of(truth.findings, [&](const auto& name) {
        return context.task.of_benchmark || class_column(table, name, context.task, kPrefix) ||
               class_column(table, name, context.task, "");
      });
  (columns.multilabel ? find_finding_columns : find_exclusive_columns)(table, truth, context,
                                                                       columns);
  const std::string* metric = context.task.listed_for(kProbabilities);
  if (metric == nullptr || !columns.probabilities.empty()) return columns;
  fail({.code = "missing-column",
        .file = table.file_name(),
        .message =
            formatted("The metric {} needs probabilities, and there are only labels.", *metric),
        .remedy =
            formatted("Add a column prob_<class> for each of {}.", list_some(columns.classes))});
}

}  // namespace voxtally
