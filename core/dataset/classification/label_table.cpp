// What reference and prediction tables share: rows found by id, and classes found by name.

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "dataset/classification/class_tables.hpp"
#include "dataset/table_words.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {

std::vector<RowOfId> rows_by_id(const CsvTable& table, Diagnostics& problems) {
  const std::size_t id_column = table.id_column();
  std::vector<std::string_view> ids(table.row_count());
  for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = table.cell(row, id_column);
  std::vector<RowOfId> rows;
  rows.reserve(ids.size());
  for (const std::size_t row : ascending_order(ids)) rows.push_back({ids[row], row});
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto [id, row] = rows[index];
    if (id.empty()) {
      problems.add(table.at_row(
          row, {.code = "blank-cell", .message = "The id is blank.", .remedy = "Fill it in."}));
    } else if (index > 0 && id == rows[index - 1].id) {
      const std::string earlier = table.at_row(rows[index - 1].row, {}).place;
      problems.add(
          table.at_row(row, {.code = "duplicate-case",
                             .message = formatted("Case {} is a duplicate of {}.", id, earlier),
                             .remedy = "Keep one row for each case."}));
    }
  }
  if (rows.empty()) {
    problems.add({.code = "no-cases",
                  .file = table.file_name(),
                  .message = "The table has a header and no rows.",
                  .remedy = "Add a row for each case."});
  }
  return rows;
}

std::vector<std::string> spellings_of(const TaskSpec& spec, std::size_t class_index) {
  const ClassSpec& own = spec.classes[class_index];
  std::vector<std::string> spellings{own.name};
  spellings.insert(spellings.end(), own.aliases.begin(), own.aliases.end());
  for (const Label label : own.labels) spellings.push_back(std::to_string(label));
  const auto is_number = [](const ClassSpec& other) {
    return parse_integer(other.name).has_value();
  };
  if (own.labels.empty() && std::ranges::none_of(spec.classes, is_number)) {
    spellings.push_back(std::to_string(class_index));
  }
  return spellings;
}

std::string label_key(std::string_view label) {
  if (const auto number = parse_integer(label)) return std::to_string(*number);
  std::string spaced(label);
  std::ranges::replace(spaced, '_', ' ');
  // Elsewhere a hyphen is a sign or a range, as in HER2- and 1-2.
  const auto is_letter = [&](std::size_t at) {
    return (spaced[at] | ' ') >= 'a' && (spaced[at] | ' ') <= 'z';
  };
  for (std::size_t at = 1; at + 1 < spaced.size(); ++at) {
    if (spaced[at] == '-' && is_letter(at - 1) && is_letter(at + 1)) spaced[at] = ' ';
  }
  return folded_text(spaced);
}

int label_offset(const Options& options) {
  const std::string& numbering = options.word("predicted_labels");
  return numbering == "one_higher" ? 1 : numbering == "one_lower" ? -1 : 0;
}

LabelNames::LabelNames(const TaskSpec& spec, std::span<const std::string> known, int offset)
    : declared_(spec.class_names()),
      offset_(offset),
      numbered_(!known.empty() && std::ranges::all_of(known, [](const std::string& name) {
        return parse_integer(name).has_value();
      })) {
  for (const std::string& name : known) by_key_.try_emplace(label_key(name), name);
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    for (const std::string& spelling : spellings_of(spec, index)) {
      by_key_.try_emplace(label_key(spelling), declared_[index]);
    }
  }
}

const std::string* LabelNames::find(std::string_view label) const {
  const auto found = by_key_.find(label_key(label));
  return found == by_key_.end() ? nullptr : &found->second;
}

std::string LabelNames::read(const CsvTable& table, std::size_t row, std::size_t column,
                             Diagnostics& problems) const {
  std::string label = table.category(row, column);
  if (offset_ != 0 && parse_integer(label)) label = format_real(*parse_real(label) - offset_);
  if (const std::string* known = find(label)) return *known;
  const bool is_missing = marks_no_value(label) || (numbered_ && may_mark_no_value(label));
  if (declared_.empty() && !is_missing && label != kAllClasses) return label;
  problems.add(table.at_row(
      row,
      {.code = "unknown-class",
       .message = formatted("{} of case {} is {}, which is not a class.", table.header()[column],
                            table.cell(row, table.id_column()), excerpt(label)),
       .remedy = declared_.empty() ? "Name one class, other than 'all' or a mark such as NA."
                                   : formatted("Use one of {}.", list_some(declared_, 20))}));
  return "";
}

std::vector<std::string> distinct_classes(std::span<const std::string> labels) {
  std::set<std::string> distinct(labels.begin(), labels.end());
  distinct.erase("");
  std::vector<std::string> classes(distinct.begin(), distinct.end());
  std::ranges::sort(classes, numbers_first);
  return classes;
}

}  // namespace voxtally
