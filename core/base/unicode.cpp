#include "base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/text.hpp"

namespace voxtally {
namespace {

bool tells_names_apart(utf8proc_int32_t character) {
  const char category = utf8proc_category_string(character)[0];
  // ASCII's symbols, such as + and ~, serve as punctuation.
  if (category == 'S') return character >= 0x80;
  return category == 'L' || category == 'M' || category == 'N' ||
         utf8proc_category(character) == UTF8PROC_CATEGORY_CN;
}

std::string case_folded(std::string_view name) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                     UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size < 0) return std::string(name);
  return {folded, folded + size};
}

}  // namespace

std::string folded_name(std::string_view name) {
  const std::string text = case_folded(name);
  const auto* folded = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const utf8proc_ssize_t size = std::ssize(text);
  std::string kept;
  for (utf8proc_ssize_t at = 0; at < size;) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(folded + at, size - at, &character);
    if (length < 0) return text;
    if (tells_names_apart(character)) kept.append(folded + at, folded + at + length);
    at += length;
  }
  return kept;
}

std::string folded_text(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  std::string folded(trim(is_ascii ? to_lower(text) : case_folded(text)));
  const auto both_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
  folded.erase(std::ranges::unique(folded, both_spaces).begin(), folded.end());
  return folded;
}

}  // namespace voxtally
