// The evidence from one task, model and run: a row a case. Every score is computed from it alone.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

/// The aggregate over classes, and the only class of a task that has none.
inline constexpr std::string_view kAllClasses = "all";

/// One quantity of one class. A cell is a list of records of `width` numbers:
/// - a *value* (Dice, PSNR) has width 1, and no record where it is undefined;
/// - *counts* (confusion cells) are one record whose fields add up over cases;
/// - *ranked* records are (confidence, hits, false alarms); a confidence of minus infinity marks
///   hits that were never proposed, which only lower recall;
/// - any other list, such as lesions, has a record an item.
struct Column {
  std::string class_name{};
  std::string quantity{};
  std::uint32_t width = 1;
  /// Cell i holds `numbers[offsets[i]]` up to `numbers[offsets[i + 1]]`.
  std::vector<std::uint32_t> offsets{0};
  std::vector<double> numbers{};

  [[nodiscard]] std::span<const double> cell(std::size_t row) const {
    return std::span(numbers).subspan(offsets[row], offsets[row + 1] - offsets[row]);
  }

  bool operator==(const Column&) const = default;
};

struct CaseTable {
  /// Ascending, without repeats.
  std::vector<std::string> case_ids{};
  /// In the order in which results list them. Never holds `kAllClasses`.
  std::vector<std::string> classes{};
  /// Ordered by quantity, then class name.
  std::vector<Column> columns{};
  /// How often each special rule was applied, such as "missing_as_empty".
  std::map<std::string, std::uint64_t, std::less<>> tallies{};

  /// Null where no case has that quantity for that class.
  [[nodiscard]] const Column* find(std::string_view class_name, std::string_view quantity) const;

  /// Whether any case has that quantity, for any class.
  [[nodiscard]] bool has(std::string_view quantity) const;

  /// For each case, whether it has a record of the quantity and, if `fields` names any, whether one
  /// of those is above 0.
  [[nodiscard]] std::vector<bool> cases_with(std::string_view class_name, std::string_view quantity,
                                             std::initializer_list<std::size_t> fields = {}) const;

  bool operator==(const CaseTable&) const = default;
};

/// What a task measured on one case, before it joins a table.
class CaseRow {
 public:
  /// Appends one record to a cell. All records of a quantity have the same width.
  void add(std::string_view class_name, std::string_view quantity, std::span<const double> record);
  void add(std::string_view class_name, std::string_view quantity,
           std::initializer_list<double> record);
  void tally(std::string_view rule, std::uint64_t uses = 1);

 private:
  friend class CaseTableBuilder;

  struct Record {
    std::string class_name;
    std::string quantity;
    std::uint32_t width;
  };

  std::vector<Record> records_;
  std::vector<double> numbers_;
  std::map<std::string, std::uint64_t, std::less<>> tallies_;
};

class CaseTableBuilder {
 public:
  /// `classes` come first in the table. Others that rows mention follow, numbers before names.
  explicit CaseTableBuilder(std::vector<std::string> classes = {});
  CaseTableBuilder(CaseTableBuilder&&) = default;

  /// Cases must come in ascending order of id.
  void append(std::string case_id, const CaseRow& row);
  void append(const CaseTable& table, std::size_t row);
  CaseTable finish() &&;

 private:
  Column& column(std::size_t position, const std::string& class_name, const std::string& quantity);
  void add_to_last_case(Column& column, std::uint32_t width, std::span<const double> numbers) const;

  CaseTable table_;
  std::map<std::string, std::map<std::string, Column>> by_quantity_and_class_;
  /// The columns of the last row in its order, which the next row usually repeats.
  std::vector<Column*> recent_;
};

/// Joins shards into the table that a single run gives. Throws an Error on a repeated case.
/// `declared_classes` are those that the shards' builders were given.
CaseTable merge_tables(std::span<const CaseTable> shards,
                       std::vector<std::string> declared_classes);

}  // namespace voxtally
