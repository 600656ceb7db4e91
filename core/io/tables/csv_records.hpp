// Splitting the text of a table into records, and finding its separator and its header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

struct Field {
  /// Trimmed, and without the quotes around it.
  std::string_view text{};
  /// Two quotes in `text` stand for one.
  bool quoted = false;
};

struct Record {
  std::vector<Field> fields{};
  /// Where it starts, from 1.
  std::uint32_t line = 0;
  /// A quote is never closed, or text follows the closing one.
  bool misquoted = false;

  /// The number of fields up to the last one that holds anything.
  [[nodiscard]] std::size_t extent() const;
};

/// Reads RFC 4180 with any separator, any line ending, and spaces around fields.
class RecordReader {
 public:
  RecordReader(std::string_view text, char separator, std::string file_name);

  /// Reads the next record that holds anything. False at the end.
  bool next(Record& record);
  [[nodiscard]] char separator() const { return separator_; }

 private:
  void start_line();
  Field quoted_field(Record& record);
  void read_record(Record& record);

  std::string_view text_;
  char separator_;
  char newline_;
  std::string file_name_;
  std::size_t at_ = 0;
  std::size_t line_end_ = 0;
  std::uint32_t line_ = 0;
};

/// A reader with the table's separator, whose next record is the header.
RecordReader find_table(std::string_view text, const std::string& file_name);

/// A column's name in lower case, with spaces and hyphens as underscores.
std::string column_key(std::string_view name);

/// Where the name is a usual one for case ids: how usual, with 0 the most.
std::optional<std::size_t> id_name_rank(std::string_view name);

}  // namespace voxtally
