#include "io/tables/first_row.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "io/tables/csv_records.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_run_list(std::string_view cell) {
  return cell.find(' ') != std::string_view::npos &&
         cell.find_first_not_of("0123456789 ") == std::string_view::npos;
}

bool is_fraction_cell(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return parse_real(cell) && !parse_integer(cell);
}

/// As c9 and c10 are.
bool are_numbered_alike(std::string_view left, std::string_view right) {
  const std::size_t digit = left.find_first_of(kDigits);
  return digit != std::string_view::npos && digit == right.find_first_of(kDigits) &&
         left.substr(0, digit) == right.substr(0, digit);
}

}  // namespace

bool is_case_row(std::span<const std::string> first, std::span<const std::string_view> second,
                 const std::function<bool(std::size_t column)>& recurs) {
  const auto names_ids = [](const std::string& name) { return id_name_rank(name).has_value(); };
  if (first.size() < 2 || first[0].empty() || std::ranges::any_of(first, names_ids)) return false;
  if (!second.empty() && are_numbered_alike(first[0], second[0])) return true;
  // Whole numbers may name classes, but each only once.
  std::set<std::string_view> numbers;
  for (std::size_t column = 1; column < first.size(); ++column) {
    const std::string& cell = first[column];
    if (is_run_list(cell) || is_fraction_cell(cell)) return true;
    if (parse_integer(cell)) {
      if (first.size() == 2 || !numbers.insert(cell).second) return true;
    } else if (!cell.empty() && recurs(column) && !recurs(0)) {
      return true;
    }
  }
  return false;
}

}  // namespace voxtally
