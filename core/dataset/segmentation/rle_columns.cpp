#include "dataset/segmentation/rle_columns.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/table_words.hpp"
#include "io/tables/csv_records.hpp"

namespace voxtally {
namespace {

constexpr auto kClassHeadings =
    std::to_array<std::string_view>({"class_id", "classid", "class", "class_name", "category_id",
                                     "label", "organ", "structure", "category"});

bool joins_id_and_class(std::string_view heading) {
  const std::string key = column_key(heading);
  return std::ranges::any_of(kClassHeadings, [&](std::string_view end) {
    return key.ends_with(formatted("_{}", end)) &&
           id_name_rank(key.substr(0, key.size() - end.size() - 1));
  });
}

std::size_t column_of_ids(const CsvTable& table) {
  const std::size_t usual = table.id_column();
  const auto joined = std::ranges::find_if(table.header(), joins_id_and_class);
  if (joined == table.header().end() || id_name_rank(table.header()[usual])) return usual;
  return joined - table.header().begin();
}

bool looks_like_masks(const CsvTable& table, std::size_t column, bool as_coco) {
  bool has_runs = false;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string_view cell = table.cell(row, column);
    if (marks_no_value(cell) || cell == "-1") continue;
    const bool is_list = cell.find_first_not_of("0123456789 ,[]") == std::string_view::npos;
    if (table.number(row, column) ? !as_coco : !is_list && !as_coco) return false;
    has_runs = has_runs || !table.number(row, column);
  }
  return has_runs;
}

bool columns_differ(const CsvTable& table, std::size_t left, std::size_t right) {
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    if (table.cell(row, left) != table.cell(row, right)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::size_t> find_rle_column(const CsvTable& table) {
  return table.find({"encoded_pixels", "EncodedPixels", "rle", "rle_mask", "mask_rle", "encoding",
                     "counts", "segmentation", "mask", "pixels", "annotation"});
}

RleColumns::RleColumns(const CsvTable& table, const ResolvedTask& task, bool of_prediction)
    : ids(column_of_ids(table)),
      height(table.find({"height", "img_height"})),
      width(table.find({"width", "img_width"})),
      masks(ids) {
  const std::string& class_heading = task.options.word("class_column");
  if (!class_heading.empty() && class_heading != "none") classes = table.require(class_heading);
  for (const std::string_view heading : kClassHeadings) {
    if (!classes && class_heading.empty()) classes = table.find(heading);
  }
  // A benchmark's cases are the ids as they stand, by which its tables are split and checked.
  joined = !classes && !task.of_benchmark && class_heading.empty() &&
           joins_id_and_class(table.header()[ids]);

  const std::string& chosen = task.options.word("prediction_column");
  // A prediction that is only checked has no reference either, and often just this column.
  if (!chosen.empty() && (of_prediction || (table.find(chosen) && !find_rle_column(table)))) {
    masks = table.require(chosen);
    return;
  }
  const bool as_coco = task.options.word("rle") == "coco";
  std::vector<std::size_t> found = others(table);
  if (const std::optional<std::size_t> named = find_rle_column(table)) {
    masks = *named;
  } else {
    // Under an unusual name, it is the only column that could hold masks.
    if (found.size() > 1) {
      std::erase_if(found, [&](std::size_t own) { return !looks_like_masks(table, own, as_coco); });
    }
    if (found.size() > 1 && of_prediction) fail_masks(table, found, "Several columns hold masks.");
    masks = found.size() == 1 ? found.front() : table.require("encoded_pixels");
  }
  for (const std::size_t other : others(table)) {
    const std::string& heading = table.header()[other];
    if (!of_prediction || !names_answer(heading) || !columns_differ(table, masks, other)) continue;
    if (!looks_like_masks(table, other, as_coco) && !is_answer_affix(heading)) continue;
    if (names_score(heading) || table.number(0, other).value_or(-1) >= 0) continue;
    fail_masks(
        table, std::array{other, masks},
        formatted("Both {} and {} could be the masks to score.", table.header()[masks], heading));
  }
}

std::vector<std::size_t> RleColumns::others(const CsvTable& table) const {
  std::vector<std::size_t> rest;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (column != ids && column != classes && column != height && column != width &&
        column != masks) {
      rest.push_back(column);
    }
  }
  return rest;
}

std::vector<std::size_t> RleColumns::other_masks(const CsvTable& table) const {
  std::vector<std::size_t> rest = others(table);
  std::erase_if(rest, [&](std::size_t column) {
    const std::string key = column_key(table.header()[column]);
    const bool as_coco =
        key.find("rle") != std::string::npos || key.find("mask") != std::string::npos;
    return key.find("box") != std::string::npos || !looks_like_masks(table, column, as_coco) ||
           !columns_differ(table, masks, column);
  });
  return rest;
}

std::size_t class_separator(std::string_view joined, std::span<const std::string> known_classes) {
  std::size_t separator = std::string_view::npos;
  for (const std::string& name : known_classes) {
    if (joined.size() <= name.size() + 1) continue;
    const std::size_t at = joined.size() - name.size() - 1;
    if (joined[at] == '_' && equal_ignoring_case(joined.substr(at + 1), name)) {
      separator = std::min(separator, at);
    }
  }
  if (separator != std::string_view::npos) return separator;
  constexpr std::size_t kLongestExtension = 4;
  const std::size_t dot = joined.rfind('.');
  const std::size_t after = dot == std::string_view::npos ? dot : joined.find('_', dot);
  const bool ends_extension = after != std::string_view::npos &&
                              after - dot <= kLongestExtension + 1 &&
                              !parse_integer(joined.substr(dot + 1, after - dot - 1));
  return ends_extension ? after : joined.rfind('_');
}

void fail_masks(const CsvTable& table, std::span<const std::size_t> columns, std::string message) {
  Problem problem{.code = "ambiguous-columns",
                  .file = table.file_name(),
                  .message = std::move(message),
                  .remedy = "Keep only the column that holds your predictions."};
  for (const std::size_t column : columns) {
    const std::string& heading = table.header()[column];
    problem.choices.push_back(
        {"the prediction is in " + heading, {{"prediction_column", heading}}});
  }
  fail(problem);
}

void check_other_columns(const CsvTable& table, const RleColumns& columns,
                         std::span<const std::size_t> rows, const ReadContext& context) {
  const ResolvedTask& task = context.task;
  if (columns.has_classes() || !task.options.word("class_column").empty()) return;
  for (const std::size_t column : columns.others(table)) {
    const std::string& heading = table.header()[column];
    if (looks_like_masks(table, column, false) || names_answer(heading)) continue;
    // Classes recur, while an instance's id, area or score is mostly its own.
    std::set<std::string_view> values;
    bool varies = false;
    for (std::size_t at = 0; at < rows.size(); ++at) {
      values.insert(table.cell(rows[at], column));
      varies =
          varies ||
          (at > 0 && table.cell(rows[at], columns.ids) == table.cell(rows[at - 1], columns.ids) &&
           table.cell(rows[at], column) != table.cell(rows[at - 1], column));
    }
    const bool could_be_classes = values.size() < rows.size() || !table.number(0, column);
    Problem problem{
        .code = "table-reading",
        .file = table.file_name(),
        .message = formatted("All masks count as one class, whatever {} says.", heading)};
    if (!varies || !could_be_classes || task.of_benchmark || task.options.flag("instances")) {
      context.diagnostics.note(problem);
      continue;
    }
    problem.code = "ambiguous-columns";
    problem.message = formatted("The rows of one image differ in {}.", heading);
    problem.choices = {{heading + " holds the classes", {{"class_column", heading}}}};
    if (task.options.word("rle") != "start_length") {
      problem.choices.push_back({"the rows are parts of one mask", {{"class_column", "none"}}});
    }
    fail(problem);
  }
}

}  // namespace voxtally
