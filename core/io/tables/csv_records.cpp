#include "io/tables/csv_records.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/limits.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kSaveAsUtf8 = "Save it as \"CSV UTF-8\", or as plain text in UTF-8.";

bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }

// Text pasted from a web page brings no-break spaces with it.
std::string_view trim_field(std::string_view value) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  while (!value.empty() && (is_space(value.front()) || value.starts_with(kNoBreakSpace))) {
    value.remove_prefix(is_space(value.front()) ? 1 : 2);
  }
  while (!value.empty() && (is_space(value.back()) || value.ends_with(kNoBreakSpace))) {
    value.remove_suffix(is_space(value.back()) ? 1 : 2);
  }
  return value;
}

// Empty where the bytes may be text.
std::string_view other_format(std::string_view bytes) {
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0")) return "a workbook";
  if (bytes.starts_with("\x1F\x8B")) return "compressed with gzip";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "UTF-16";
  const std::size_t first_null = bytes.find('\0');
  if (first_null == std::string_view::npos) return {};
  return first_null < 2 ? "UTF-16 or binary" : "binary or damaged";
}

// Reading the records would find the same, but only after seconds.
void check_lines(std::string_view text, const std::string& file_name) {
  if (text.size() <= kRowLimit.most) return;
  std::uint64_t lines = 0;
  for (std::size_t at = 0, end = 0; (end = text.find('\n', at)) != text.npos; at = end + 1) {
    enforce(kLineLimit, end - at, file_name);
    enforce(kRowLimit, ++lines, file_name);
  }
}

std::vector<Record> first_records(RecordReader reader) {
  constexpr std::size_t kSampled = 40;
  std::vector<Record> records;
  for (Record record; records.size() < kSampled && reader.next(record);) records.push_back(record);
  return records;
}

struct CommonWidth {
  std::size_t records = 0;
  std::size_t width = 1;
};

// The most common number of fields above one, and how many records have it.
CommonWidth common_width(std::span<const Record> records) {
  std::map<std::size_t, std::size_t> counts;
  for (const Record& record : records) {
    if (record.fields.size() > 1 && !record.misquoted) ++counts[record.fields.size()];
  }
  CommonWidth best;
  for (const auto& [width, count] : counts) {
    if (count > best.records) best = {count, width};
  }
  return best;
}

bool names_ids(const Record& record) {
  return std::ranges::any_of(
      record.fields, [](const Field& field) { return id_name_rank(field.text).has_value(); });
}

bool has_numbers(const Record& record) {
  return std::ranges::any_of(record.fields,
                             [](const Field& field) { return parse_real(field.text).has_value(); });
}

// A title is one cell above a wider table. A line of several cells is a title only on good
// evidence, because a real header taken for one would cost the table its first case.
std::size_t count_titles(std::span<const Record> records) {
  // pandas heads a series with ",name": one cell, but the rows below fill the first column too.
  const bool has_margin = std::ranges::all_of(
      records, [](const Record& record) { return record.fields[0].text.empty(); });
  const auto is_wide = [&](const Record& record) { return record.extent() > (has_margin ? 2 : 1); };
  const std::size_t width = common_width(records).width;
  std::size_t first = 0;
  if (std::ranges::any_of(records, is_wide)) {
    while (!is_wide(records[first]) && !names_ids(records[first])) ++first;
  }
  if (first == records.size() || names_ids(records[first])) return first;

  constexpr std::size_t kMostTitles = 8;
  bool all_narrow = true;
  for (std::size_t index = first + 1; index < std::min(records.size(), kMostTitles); ++index) {
    const Record& record = records[index];
    all_narrow = all_narrow && records[index - 1].fields.size() < width;
    const bool is_first_full = all_narrow && record.extent() == width && !has_numbers(record);
    if (is_first_full || id_name_rank(record.fields[0].text)) return index;
  }
  return first;
}

}  // namespace

std::string read_text(const File& file) {
  enforce(kTextLimit, file.size, file.name);
  std::string bytes = read_whole(file, kTextLimit.most);
  if (const std::string_view format = other_format(bytes); !format.empty()) {
    fail({.code = "not-text",
          .file = file.name,
          .message = formatted("The file is {}, not UTF-8 text.", format),
          .remedy = std::string(kSaveAsUtf8)});
  }
  if (const std::size_t valid = valid_utf8_length(bytes); valid < bytes.size()) {
    const std::size_t line = std::count(bytes.data(), bytes.data() + valid, '\n') + 1;
    fail({.code = "not-utf8",
          .file = file.name,
          .place = formatted("row {}", line),
          .message = formatted("The text at {} is in another encoding than UTF-8.",
                               excerpt(std::string_view(bytes).substr(valid, 12))),
          .remedy = std::string(kSaveAsUtf8)});
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::size_t Record::extent() const {
  std::size_t count = fields.size();
  while (count > 0 && fields[count - 1].text.empty()) --count;
  return count;
}

RecordReader::RecordReader(std::string_view text, char separator, std::string file_name)
    : text_(text), separator_(separator), file_name_(std::move(file_name)) {
  // Excel for Mac ends lines with a carriage return alone.
  const std::size_t first_feed = text.find('\n');
  const bool has_feeds = first_feed != std::string_view::npos && first_feed + 1 < text.size();
  newline_ = has_feeds || text.find('\r') == std::string_view::npos ? '\n' : '\r';
  if (text_.ends_with('\n')) text_.remove_suffix(1);
}

void RecordReader::start_line() {
  line_end_ = std::min(text_.find(newline_, at_), text_.size());
  enforce(kLineLimit, line_end_ - at_, file_name_);
  enforce(kRowLimit, ++line_, file_name_);
}

// Starts at the opening quote and stops after the closing one, which may be on a later line.
Field RecordReader::quoted_field(Record& record) {
  const std::size_t begin = at_ + 1;
  std::size_t close = text_.find('"', begin);
  while (close != std::string_view::npos && text_.substr(close).starts_with("\"\"")) {
    close = text_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    record.misquoted = true;
    at_ = line_end_ = text_.size();
    return {text_.substr(begin - 1), false};
  }
  while (line_end_ < close) {
    at_ = line_end_ + 1;
    start_line();
  }
  at_ = close + 1;
  return {trim_field(text_.substr(begin, close - begin)), true};
}

void RecordReader::read_record(Record& record) {
  start_line();
  record.fields.clear();
  record.line = line_;
  record.misquoted = false;
  for (; at_ <= line_end_; ++at_) {
    while (at_ < line_end_ && text_[at_] == ' ') ++at_;
    Field field;
    if (at_ < line_end_ && text_[at_] == '"') field = quoted_field(record);
    std::string_view rest = text_.substr(at_, line_end_ - at_);
    rest = rest.substr(0, rest.find(separator_));
    at_ += rest.size();
    rest = trim_field(rest);
    if (!rest.empty()) {
      record.misquoted = record.misquoted || field.quoted;
      field = {rest, false};
    }
    record.fields.push_back(field);
    // One more than the limit is enough for the caller to refuse it.
    if (record.fields.size() > kColumnLimit.most) at_ = line_end_;
  }
}

bool RecordReader::next(Record& record) {
  while (at_ < text_.size()) {
    read_record(record);
    if (record.extent() > 0 || record.fields.size() > kColumnLimit.most) return true;
  }
  return false;
}

RecordReader find_table(std::string_view text, const std::string& file_name) {
  check_lines(text, file_name);
  RecordReader best(text, ',', file_name);
  std::vector<Record> records = first_records(best);
  // Commas lose a tie, because they also stand in names and in decimal numbers.
  for (const char separator : {'|', ';', '\t'}) {
    const RecordReader reader(text, separator, file_name);
    std::vector<Record> split = first_records(reader);
    if (common_width(split).records >= std::max<std::size_t>(common_width(records).records, 1)) {
      best = reader;
      records = std::move(split);
    }
  }
  if (text.size() > kCellLimit.most) {
    enforce(kCellLimit, std::ranges::count(text, best.separator()), file_name);
  }
  Record title;
  for (std::size_t count = count_titles(records); count > 0; --count) best.next(title);
  return best;
}

std::string column_key(std::string_view name) {
  std::string key = to_lower(trim(name));
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return key;
}

std::optional<std::size_t> id_name_rank(std::string_view name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"caseid", "imageid", "imageindex", "scanid", "bdmapid", "sampleid", "id", "case", "casename",
       "image", "imagename", "scan", "filename", "file", "name"});
  constexpr std::size_t kLongestName = 16;
  if (name.size() > kLongestName) return std::nullopt;
  std::string key = column_key(name);
  std::erase(key, '_');
  const auto found = std::ranges::find(kNames, key);
  if (found == kNames.end()) return std::nullopt;
  return found - kNames.begin();
}

}  // namespace voxtally
