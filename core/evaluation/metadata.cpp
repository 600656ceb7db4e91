#include "evaluation/metadata.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/coverage.hpp"
#include "io/images/images.hpp"

namespace voxtally {
namespace {

struct Metadata : CsvTable {
  using CsvTable::CsvTable;

  /// The column of case ids.
  std::size_t id = 0;
};

/// For each case, the rows that describe it.
using CaseRowLists = std::vector<std::vector<std::size_t>>;

CaseRowLists rows_of_cases(const Metadata& table, std::span<const std::string> case_ids,
                           std::span<const std::vector<std::string>> frames) {
  std::unordered_map<std::string_view, std::size_t> case_by_id;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    for (const std::string& frame : frames[index]) case_by_id[frame] = index;
  }
  for (std::size_t index = 0; index < case_ids.size(); ++index) {
    case_by_id.try_emplace(case_ids[index], index);
  }
  CaseRowLists rows(case_ids.size());
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string_view id = table.cell(row, table.id);
    auto found = case_by_id.find(id);
    // Metadata often lists file names.
    if (found == case_by_id.end()) found = case_by_id.find(image_stem(id).value_or(""));
    if (found != case_by_id.end()) rows[found->second].push_back(row);
  }
  return rows;
}

CaseRowLists join_on_best_column(Metadata& table, std::span<const std::string> case_ids,
                                 std::span<const std::vector<std::string>> frames) {
  table.id = best_id_column(table, [&](std::size_t column) {
    table.id = column;
    const CaseRowLists rows = rows_of_cases(table, case_ids, frames);
    return rows.size() - std::ranges::count_if(rows, &std::vector<std::size_t>::empty);
  });
  return rows_of_cases(table, case_ids, frames);
}

void report_unlisted(const Metadata& table, std::span<const std::string> case_ids,
                     const CaseRowLists& rows, bool patients_needed, Diagnostics& diagnostics) {
  std::vector<std::string> unlisted;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (rows[index].empty()) unlisted.push_back(case_ids[index]);
  }
  if (unlisted.empty()) return;
  std::vector<std::string> strangers;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string id(table.cell(row, table.id));
    if (!std::ranges::binary_search(case_ids, id)) strangers.push_back(id);
  }
  const std::string cause = explain_unmatched(unlisted, strangers);
  Problem problem{
      .code = "missing-metadata",
      .file = table.file_name(),
      .message =
          formatted("No row for {}: {}.", counted(unlisted.size(), "case"), list_some(unlisted)),
      .remedy = cause.empty() ? "Add a row for each, with its id in the first column." : cause};
  if (patients_needed || !cause.empty() || unlisted.size() == case_ids.size()) fail(problem);
  problem.message += " They count as unknown.";
  diagnostics.warn(problem);
}

std::string id_in(const CsvTable& table, std::size_t row, std::size_t column) {
  return std::string(table.cell(row, column));
}

/// `1.0` and `1` are one group, while True and False keep their words.
std::string group_in(const CsvTable& table, std::size_t row, std::size_t column) {
  return table.cell(row, column).find_first_of("TtFf") == 0 ? id_in(table, row, column)
                                                            : table.category(row, column);
}

std::vector<std::string> read_column(const Metadata& table, const std::string& name,
                                     decltype(id_in) read, const CaseRowLists& rows,
                                     Diagnostics& problems) {
  std::vector<std::string> values(rows.size());
  problems.attempt([&] {
    const std::size_t column = table.require(name);
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (!rows[index].empty()) values[index] = read(table, rows[index].front(), column);
      for (const std::size_t row : rows[index]) {
        if (read(table, row, column) == values[index]) continue;
        problems.add(table.at_row(
            row, {.code = "conflicting-metadata",
                  .message =
                      formatted("{} is '{}' for {}, and '{}' in an earlier row of that case.", name,
                                table.cell(row, column), table.cell(row, table.id), values[index]),
                  .remedy = "Give each case one value."}));
      }
    }
  });
  return values;
}

// Taking such a case for a patient of its own would narrow the intervals unnoticed.
void require_patients(const Cohort& cohort, const std::string& file_name, Diagnostics& problems) {
  for (std::size_t index = 0; index < cohort.patients.size(); ++index) {
    if (!cohort.patients[index].empty()) continue;
    problems.add({.code = "missing-metadata",
                  .file = file_name,
                  .place = "case " + cohort.case_ids[index],
                  .message = "The patient is blank.",
                  .remedy = "Name the patient; a case that stands alone can take its own id."});
  }
}

}  // namespace

std::size_t best_id_column(const CsvTable& table,
                           const std::function<std::size_t(std::size_t column)>& cases_named) {
  std::size_t best = 0;
  std::size_t most = cases_named(0);
  for (std::size_t turn = 0; turn < table.header().size() && most < table.row_count(); ++turn) {
    const std::size_t column = turn == 0 ? table.id_column() : turn;
    if (const std::size_t named = cases_named(column); named > most) {
      best = column;
      most = named;
    }
  }
  return best;
}

std::vector<std::string> attribute_columns(const Task& task) {
  std::set<std::string> columns{task.site};
  for (const SubgroupSpec& subgroup : task.subgroups) {
    columns.insert(subgroup.column);
    columns.insert(subgroup.cross.begin(), subgroup.cross.end());
  }
  columns.erase("");
  return {columns.begin(), columns.end()};
}

Cohort read_cohort(const Task& task, std::span<const std::string> case_ids,
                   const std::optional<File>& metadata, Diagnostics& diagnostics,
                   std::span<const std::vector<std::string>> frames) {
  Cohort cohort{.case_ids = {case_ids.begin(), case_ids.end()}};
  cohort.patients = cohort.case_ids;
  std::vector<std::string> columns = attribute_columns(task);
  if (columns.empty() && task.patient.empty()) return cohort;
  if (!metadata) {
    if (!task.patient.empty()) columns.push_back(task.patient);
    fail({.code = "missing-metadata",
          .message = formatted("There is no metadata from which to read {}.", join(columns, ", ")),
          .remedy = "Give --metadata or, in a benchmark, put metadata.csv beside the reference."});
  }

  Metadata table(*metadata);
  const CaseRowLists rows = join_on_best_column(table, case_ids, frames);
  report_unlisted(table, case_ids, rows, !task.patient.empty(), diagnostics);
  Diagnostics problems;
  if (!task.patient.empty()) {
    cohort.patients = read_column(table, task.patient, id_in, rows, problems);
    if (!problems.has_errors()) require_patients(cohort, table.file_name(), problems);
  }
  for (const std::string& name : columns) {
    cohort.attributes[name] = read_column(table, name, group_in, rows, problems);
  }
  problems.throw_if_errors();
  return cohort;
}

}  // namespace voxtally
