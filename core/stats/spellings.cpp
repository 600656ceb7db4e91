#include "stats/spellings.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/unicode.hpp"

namespace voxtally::stats {

bool is_missing_value(std::string_view cell) {
  static constexpr auto kMarks = std::to_array<std::string_view>(
      {"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "\\n", "missing",
       "unknown", "not available", "-", "--", ".", "?"});
  return cell == "None" || cell == "NaT" || std::ranges::count(kMarks, folded_text(cell)) > 0;
}

std::vector<std::string> unify_spellings(std::vector<std::string> values) {
  struct Spelling {
    std::size_t count = 0;
    /// Null for a missing value.
    const std::string* const* usual = nullptr;
  };
  std::unordered_map<std::string, Spelling> spellings;
  for (const std::string& value : values) ++spellings[value].count;
  std::unordered_map<std::string, const std::string*> usual_by_key;
  for (auto& [text, own] : spellings) {
    if (is_missing_value(text)) continue;
    const std::string*& usual = usual_by_key.try_emplace(folded_text(text), &text).first->second;
    const std::size_t most = spellings.at(*usual).count;
    if (own.count > most || (own.count == most && text < *usual)) usual = &text;
    own.usual = &usual;
  }
  for (std::string& value : values) {
    const std::string* const* usual = spellings.at(value).usual;
    value = usual != nullptr ? **usual : "";
  }
  return values;
}

}  // namespace voxtally::stats
