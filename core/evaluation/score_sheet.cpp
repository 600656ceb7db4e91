#include "evaluation/score_sheet.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/images/images.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/utf8.hpp"
#include "tasks/registry.hpp"

namespace voxtally::stats {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto other) { return equal_ignoring_case(word, other); });
}

// Counted as one more class or case, a mean would be averaged in a second time.
bool names_a_summary(std::string_view name) {
  return is_one_of(name, {"mean", "average", "avg", "median", "std", "total", "overall", "all"});
}

bool is_blank(std::string_view cell) {
  return is_one_of(cell, {"", "nan", "na", "n/a", "#n/a", "none", "null"});
}

bool is_infinite(std::string_view cell) {
  return is_one_of(cell, {"inf", "+inf", "-inf", "infinity", "-infinity"});
}

// Such as remarks or file names. Text among numbers is an error instead.
bool holds_only_text(const CsvTable& table, std::size_t column) {
  bool any = false;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (table.number(row, column) || is_infinite(table.cell(row, column))) return false;
    any = any || !is_blank(table.cell(row, column));
  }
  return any;
}

double read_value(const CsvTable& table, std::size_t row, std::size_t column,
                  Diagnostics& problems) {
  if (const std::optional<double> number = table.number(row, column)) return *number;
  const std::string_view cell = table.cell(row, column);
  if (is_blank(cell)) return kUndefined;
  problems.add(table.at_row(
      row, {.code = "not-a-number",
            .message = formatted("{} is {}, and a finite number was expected.",
                                 table.header()[column], excerpt(cell)),
            .remedy = is_infinite(cell)
                          ? "Give a missed structure a finite penalty, such as the image "
                            "diagonal. Left blank, the miss would cost nothing."
                          : "Write a number, or leave the cell blank where there is no score."}));
  return kUndefined;
}

}  // namespace

ScoreSheet::ScoreSheet(const File& file, Diagnostics& diagnostics) : file_name(file.name) {
  const CsvTable table(file);
  const auto leave_out = [&](std::string_view what, std::string_view name, std::string_view why) {
    diagnostics.warn(
        {.code = "not-a-score",
         .file = file.name,
         .message = formatted("The {} {} {}, and is left out.", what, excerpt(name), why),
         .remedy = "If it holds scores, give it another name and numbers only."});
  };
  const std::size_t id_column = table.id_column();
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (column == id_column) continue;
    const bool alone = table.header().size() == 2;
    if (!alone && names_a_summary(name)) {
      leave_out("column", name, "looks like a summary");
    } else if (!alone && holds_only_text(table, column)) {
      leave_out("column", name, "has no numbers");
    } else {
      columns.push_back(column);
      classes.push_back(name);
    }
  }

  Diagnostics problems;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string_view cell = table.cell(row, id_column);
    if (names_a_summary(cell)) {
      leave_out("row", cell, "looks like a summary");
      continue;
    }
    std::vector<double> values;
    for (const std::size_t column : columns)
      values.push_back(read_value(table, row, column, problems));
    // One tool lists file names where another lists cases.
    const std::string id(image_stem(cell).value_or(std::string(cell)));
    if (!id.empty() && cases.try_emplace(id, std::move(values)).second) continue;
    problems.add(table.at_row(
        row, {.code = id.empty() ? "blank-id" : "repeated-case",
              .message = id.empty() ? "The case id is blank."
                                    : formatted("The case {} has an earlier row.", excerpt(id)),
              .remedy = "Give each case one row, with its id."}));
  }
  if (classes.empty() || cases.empty()) {
    problems.add({.code = "no-scores",
                  .file = file.name,
                  .message = "The table has no scores.",
                  .remedy = "Give it a column of case ids, a column a class and a row a case."});
  }
  problems.throw_if_errors();
}

std::optional<Metric> known_metric(std::string_view name) {
  std::string id = to_lower(name);
  std::ranges::replace(id, '-', '_');
  if (id == "dsc") id = "dice";
  if (id == "surface_dice") id = "nsd";
  if (id == "hausdorff") id = "hd";
  if (is_one_of(id, {"hausdorff95", "hd_95", "95hd"})) id = "hd95";
  if (is_one_of(id, {"asd", "msd"})) id = "assd";
  for (const TaskKind& kind : task_kinds()) {
    for (Metric& metric : kind.metrics(default_spec(kind))) {
      if (metric.id == id) return std::move(metric);
    }
  }
  return std::nullopt;
}

}  // namespace voxtally::stats
