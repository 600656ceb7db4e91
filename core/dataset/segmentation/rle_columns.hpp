// Which columns of a table of run-length encoded masks hold what.
#pragma once

#include "dataset/reader.hpp"
#include "io/tables/csv.hpp"

namespace voxtally {

/// The column with a usual name for such masks.
std::optional<std::size_t> find_rle_column(const CsvTable& table);

struct RleColumns {
  /// Throws an Error where there are no masks, or several columns could be a prediction's.
  RleColumns(const CsvTable& table, const ResolvedTask& task, bool of_prediction);

  /// The columns with no job.
  [[nodiscard]] std::vector<std::size_t> others(const CsvTable& table) const;
  /// Those of them that hold other masks.
  [[nodiscard]] std::vector<std::size_t> other_masks(const CsvTable& table) const;
  [[nodiscard]] bool has_classes() const { return classes || joined; }

  std::size_t ids = 0;
  std::optional<std::size_t> classes{};
  std::optional<std::size_t> height{};
  std::optional<std::size_t> width{};
  std::size_t masks = 0;
  /// Whether each id ends in `_` and its class, as under `ImageId_ClassId`.
  bool joined = false;
};

/// Where the `_` before the class stands in a joined id, or npos. Names may hold `_` themselves.
std::size_t class_separator(std::string_view joined, std::span<const std::string> known_classes);

/// Throws the Error `ambiguous-columns`, with each of the columns as a choice.
[[noreturn]] void fail_masks(const CsvTable& table, std::span<const std::size_t> columns,
                             std::string message);

/// Throws an Error where the rows of one image differ in a column that could hold their classes.
/// `rows` are ordered by id.
void check_other_columns(const CsvTable& table, const RleColumns& columns,
                         std::span<const std::size_t> rows, const ReadContext& context);

}  // namespace voxtally
