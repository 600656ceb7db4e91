#include "base/unicode.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace voxtally {
namespace {

bool tells_names_apart(utf8proc_int32_t character) {
  const char category = utf8proc_category_string(character)[0];
  // ASCII's symbols, such as + and ~, serve as punctuation.
  if (category == 'S') return character >= 0x80;
  return category == 'L' || category == 'M' || category == 'N' ||
         utf8proc_category(character) == UTF8PROC_CATEGORY_CN;
}

}  // namespace

std::string folded_name(std::string_view name) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                     UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(folded, std::free);
  if (size < 0) return std::string(name);
  std::string kept;
  for (utf8proc_ssize_t at = 0; at < size;) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(folded + at, size - at, &character);
    if (tells_names_apart(character)) kept.append(folded + at, folded + at + length);
    at += length;
  }
  return kept;
}

}  // namespace voxtally
