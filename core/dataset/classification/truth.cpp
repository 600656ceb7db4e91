// The reference table of a classification task.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/classification/class_tables.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

struct Columns {
  std::optional<std::size_t> label;
  std::optional<std::size_t> primary;
  std::optional<std::size_t> pool;
  std::vector<std::size_t> findings;
};

/// Each case's rows, ordered by their ids.
using RowsOfCases = std::map<std::string_view, std::vector<RowOfId>>;

std::optional<Problem> why_not_binary(const CsvTable& table, std::size_t column) {
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::optional<double> value = table.number(row, column);
    if (value == 0 || value == 1) continue;
    return table.at_row(row, {.code = "bad-label",
                              .message = formatted("{} of case {} is {}.", table.header()[column],
                                                   table.cell(row, table.id_column()),
                                                   excerpt(table.cell(row, column))),
                              .remedy = "A reference holds 0 or 1 for each finding."});
  }
  return std::nullopt;
}

/// A finding with a few damaged cells, which must not pass for metadata and go unscored.
bool is_nearly_binary(const CsvTable& table, std::size_t column) {
  constexpr std::size_t kLeastRowsPerDamagedCell = 20;
  std::size_t damaged = 0;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::optional<double> value = table.number(row, column);
    damaged += value == 0 || value == 1 ? 0 : 1;
  }
  return damaged * kLeastRowsPerDamagedCell <= table.row_count();
}

/// A column that an option names must be there; the usual one may be absent.
std::optional<std::size_t> chosen_column(const CsvTable& table, const std::string& chosen,
                                         std::initializer_list<std::string_view> usual) {
  return chosen.empty() ? table.find(usual) : table.require(chosen);
}

void find_declared_findings(const CsvTable& table, const TaskSpec& spec, Columns& columns) {
  Diagnostics problems;
  for (const ClassSpec& own : spec.classes) {
    std::optional<std::size_t> column = table.find(own.name);
    for (const std::string& alias : own.aliases) column = column ? column : table.find(alias);
    if (!column && columns.label) {
      columns.findings.clear();
      return;
    }
    problems.attempt([&] {
      columns.findings.push_back(column ? *column : table.require(own.name));
      if (const auto problem = why_not_binary(table, columns.findings.back())) fail(*problem);
    });
  }
  problems.throw_if_errors();
}

void find_binary_columns(const CsvTable& table, Columns& columns, Truth& truth) {
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (column == table.id_column() || column == columns.label || column == columns.primary ||
        column == columns.pool) {
      continue;
    }
    if (const std::optional<Problem> problem = why_not_binary(table, column)) {
      truth.other_columns[name] = *problem;
      if (!columns.label && is_nearly_binary(table, column)) fail(*problem);
    } else if (name == kAllClasses) {
      fail({.code = "unknown-class",
            .file = table.file_name(),
            .message = "A finding is called 'all', which is the aggregate's name.",
            .remedy = "Rename the column."});
    } else {
      columns.findings.push_back(column);
      truth.findings.push_back(name);
    }
  }
}

Columns find_columns(const CsvTable& table, const TaskSpec& spec, Truth& truth) {
  const Options& options = spec.options;
  Columns columns{
      chosen_column(table, options.word("label_column"), {"label"}),
      chosen_column(table, options.word("primary_column"), {"primary", "primary_diagnosis"}),
      chosen_column(table, options.word("pool_by"), {"sequence_id"})};
  if (spec.classes.empty()) {
    find_binary_columns(table, columns, truth);
  } else {
    find_declared_findings(table, spec, columns);
    if (!columns.findings.empty()) truth.findings = spec.class_names();
  }
  if (columns.label || !columns.findings.empty()) return columns;

  Diagnostics problems;
  problems.add({.code = "no-labels",
                .file = table.file_name(),
                .message = formatted("No column of {} is called label or holds only 0 and 1.",
                                     list_some(table.header())),
                .remedy = "Name the column of classes label, or set the option label_column."});
  if (truth.other_columns.size() == 1) problems.add(truth.other_columns.begin()->second);
  throw Error(problems.problems());
}

RowsOfCases group_rows(const CsvTable& table, const Columns& columns, Diagnostics& problems) {
  RowsOfCases cases;
  for (const RowOfId& own : rows_by_id(table, problems)) {
    const std::string_view id = columns.pool ? table.cell(own.row, *columns.pool) : own.id;
    cases.try_emplace(cases.end(), id)->second.push_back(own);
    if (!id.empty() || !columns.pool) continue;
    problems.add(table.at_row(own.row, {.code = "blank-cell",
                                        .message = "The sequence of this frame is blank.",
                                        .remedy = "Fill it in."}));
  }
  return cases;
}

void require_agreement(const CsvTable& table, std::size_t column, std::string_view id,
                       std::span<const RowOfId> rows, Diagnostics& problems) {
  for (const RowOfId& frame : rows.subspan(1)) {
    if (table.category(frame.row, column) == table.category(rows.front().row, column)) continue;
    problems.add(table.at_row(
        frame.row,
        {.code = "bad-label",
         .message = formatted("{} differs between the frames of {}.", table.header()[column], id),
         .remedy = "Give all frames of a sequence the same label."}));
  }
}

void read_primary(const CsvTable& table, const TaskSpec& spec, std::size_t column,
                  const RowsOfCases& cases, Truth& truth, Diagnostics& problems) {
  TaskSpec named = spec;
  if (named.classes.empty()) {
    for (const std::string& name : truth.findings) named.classes.push_back({.name = name});
  }
  const LabelNames names(named, truth.findings);
  for (const auto& [id, rows] : cases) {
    const std::size_t row = rows.front().row;
    const bool blank = table.cell(row, column).empty();
    truth.primary.push_back(blank ? "" : names.read(table, row, column, problems));
  }
}

void read_labels(const CsvTable& table, const TaskSpec& spec, std::size_t column,
                 const RowsOfCases& cases, Truth& truth, Diagnostics& problems) {
  const LabelNames names(spec, truth.findings);
  for (const auto& [id, rows] : cases) {
    truth.labels.push_back(names.read(table, rows.front().row, column, problems));
    require_agreement(table, column, id, rows, problems);
  }
  truth.label_column = table.header()[column];
  truth.label_classes = spec.classes.empty() ? distinct_classes(truth.labels) : spec.class_names();
  if (truth.label_classes.size() <= kMostLabelClasses) return;
  problems.add(
      {.code = "too-many-classes",
       .file = table.file_name(),
       .message = formatted("{} has {} values, and the limit is {} classes.", truth.label_column,
                            truth.label_classes.size(), kMostLabelClasses),
       .remedy = "Check that the column holds classes."});
}

}  // namespace

Truth read_truth(const File& file, const TaskSpec& spec) {
  const CsvTable table(file);
  Truth truth;
  const Columns columns = find_columns(table, spec, truth);
  Diagnostics problems;
  const RowsOfCases cases = group_rows(table, columns, problems);
  for (const auto& [id, rows] : cases) {
    truth.case_ids.emplace_back(id);
    for (const std::size_t column : columns.findings) {
      truth.present.push_back(table.number(rows.front().row, column) == 1 ? 1 : 0);
      if (!columns.label) require_agreement(table, column, id, rows, problems);
    }
    if (!columns.pool) continue;
    std::vector<std::string>& frames = truth.frames.emplace_back();
    for (const RowOfId& frame : rows) frames.emplace_back(frame.id);
  }
  if (columns.label) read_labels(table, spec, *columns.label, cases, truth, problems);
  if (spec.of_benchmark && columns.label &&
      std::ranges::find_first_of(truth.findings, truth.label_classes) == truth.findings.end()) {
    // Beside a label column, columns of 0 and 1 that name none of its classes are metadata.
    truth.findings.clear();
    truth.present.clear();
  }
  if (columns.primary && !truth.findings.empty()) {
    read_primary(table, spec, *columns.primary, cases, truth, problems);
  }
  problems.throw_if_errors();
  return truth;
}

}  // namespace voxtally
