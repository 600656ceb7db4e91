// Each case is stored as a table of one row, which keeps its tallies its own.
#include "evaluation/stored_cases.hpp"

#include "evaluation/stored_tables.hpp"

namespace voxtally {
namespace {

/// One record: the form, the length of the reference, the reference and the prediction.
constexpr std::string_view kWaitingValues = "(waiting)";

}  // namespace

std::string encode_cases(const ArrayCases::Cases& cases) {
  KeyedTables tables;
  for (const auto& [id, own] : cases) {
    std::vector<double> waiting{static_cast<double>(own.form),
                                static_cast<double>(own.reference.size())};
    waiting.insert(waiting.end(), own.reference.begin(), own.reference.end());
    waiting.insert(waiting.end(), own.prediction.begin(), own.prediction.end());
    CaseRow row = own.row;
    row.add(kAllClasses, kWaitingValues, waiting);
    CaseTableBuilder builder;
    builder.append(id, row);
    tables[id] = std::move(builder).finish();
  }
  return encode_tables(tables);
}

ArrayCases::Cases decode_cases(std::string bytes) {
  ArrayCases::Cases cases;
  for (const auto& [id, table] : read_tables(memory_file("", "evaluator", std::move(bytes)))) {
    ArrayCases::Case& own = cases[id];
    for (const auto& [rule, uses] : table.tallies) own.row.tally(rule, uses);
    for (const Column& column : table.columns) {
      const std::span<const double> cell = column.cell(0);
      if (column.quantity == kWaitingValues) {
        const auto prediction = cell.begin() + 2 + static_cast<std::ptrdiff_t>(cell[1]);
        own.form = static_cast<ArrayCases::Form>(cell[0]);
        own.reference.assign(cell.begin() + 2, prediction);
        own.prediction.assign(prediction, cell.end());
        continue;
      }
      if (column.width == 0) own.row.add(column.class_name, column.quantity, cell);
      for (std::size_t at = 0; at < cell.size(); at += column.width) {
        own.row.add(column.class_name, column.quantity, cell.subspan(at, column.width));
      }
    }
  }
  return cases;
}

}  // namespace voxtally
