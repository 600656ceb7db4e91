#include "evaluation/stored_tables.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/sha256.hpp"
#include "io/tables/json.hpp"

namespace voxtally {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kTablesFormat = "voxtally-tables";
constexpr std::size_t kHashDigits = 64;
constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 31;

[[noreturn]] void damaged(const File& file) {
  fail({.code = "damaged-tables",
        .file = file.name,
        .message = "This is not a whole file of case tables.",
        .remedy = "Write it again with `voxtally score --shard`."});
}

template <class Number>
void put(std::string& bytes, const std::vector<Number>& numbers) {
  bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
}

template <class Number>
std::vector<Number> take(std::string_view& bytes, std::size_t count, const File& file) {
  if (count > bytes.size() / sizeof(Number)) damaged(file);
  std::vector<Number> numbers(count);
  if (count > 0) std::memcpy(numbers.data(), bytes.data(), count * sizeof(Number));
  bytes.remove_prefix(count * sizeof(Number));
  return numbers;
}

CaseTable take_table(const Json& header, std::string_view& bytes, const File& file) {
  CaseTable table;
  header.at("case_ids").get_to(table.case_ids);
  header.at("classes").get_to(table.classes);
  header.at("tallies").get_to(table.tallies);
  for (const Json& about : header.at("columns")) {
    Column column{about.at("class"), about.at("quantity"), about.at("width")};
    column.offsets = take<std::uint32_t>(bytes, table.case_ids.size() + 1, file);
    if (!std::ranges::is_sorted(column.offsets)) damaged(file);
    column.numbers = take<double>(bytes, column.offsets.back(), file);
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace

std::string encode_tables(const KeyedTables& tables) {
  Json header{{"format", kTablesFormat}, {"version", 1}, {"tables", Json::array()}};
  std::string numbers;
  for (const auto& [key, table] : tables) {
    Json columns = Json::array();
    for (const Column& column : table.columns) {
      columns.push_back(
          {{"class", column.class_name}, {"quantity", column.quantity}, {"width", column.width}});
      put(numbers, column.offsets);
      put(numbers, column.numbers);
    }
    header["tables"].push_back({{"key", key},
                                {"case_ids", table.case_ids},
                                {"classes", table.classes},
                                {"tallies", table.tallies},
                                {"columns", std::move(columns)}});
  }
  std::string bytes = header.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n' + numbers;
  return bytes += sha256(bytes);
}

KeyedTables read_tables(const File& file) {
  const std::string whole = read_whole(file, kMostBytes);
  const std::size_t line_end = whole.find('\n');
  if (!whole.starts_with("{\"format\"") || line_end == std::string::npos) damaged(file);
  const Json header = parse_json(std::string_view(whole).substr(0, line_end), file.name);
  require_format(header, kTablesFormat, 1, file.name);
  if (whole.size() - line_end <= kHashDigits) damaged(file);
  std::string_view bytes(whole.data(), whole.size() - kHashDigits);
  if (!whole.ends_with(sha256(bytes))) damaged(file);

  bytes.remove_prefix(line_end + 1);
  KeyedTables tables;
  try {
    for (const Json& about : header.at("tables")) {
      tables[about.at("key")] = take_table(about, bytes, file);
    }
  } catch (const Json::exception&) {
    damaged(file);
  }
  return tables;
}

}  // namespace voxtally
