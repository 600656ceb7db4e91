#include "io/tables/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

#include "base/format.hpp"
#include "io/files/bytes.hpp"

namespace voxtally {
namespace {

struct Character {
  utf8proc_int32_t code = 0;
  /// In bytes; zero where they are not well-formed UTF-8.
  std::size_t length = 0;
};

Character first_character(std::string_view bytes) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &code);
  return length > 0 ? Character{code, static_cast<std::size_t>(length)} : Character{};
}

bool is_control(utf8proc_int32_t code) {
  const bool reorders_text =
      (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return utf8proc_category(code) == UTF8PROC_CATEGORY_CC || reorders_text;
}

}  // namespace

std::size_t valid_utf8_length(std::string_view bytes) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  std::size_t at = 0;
  while (at < bytes.size()) {
    if (bytes.size() - at >= 8 && (load<std::uint64_t>(bytes.data() + at) & kHighBits) == 0) {
      at += 8;
      continue;
    }
    const std::size_t length = first_character(bytes.substr(at)).length;
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::string printable(std::string_view bytes) {
  std::string shown;
  while (!bytes.empty()) {
    const auto [code, length] = first_character(bytes);
    const std::string_view character = bytes.substr(0, std::max<std::size_t>(length, 1));
    if (length > 0 && !is_control(code)) {
      shown += character;
    } else {
      for (const char byte : character)
        shown += formatted("\\x{:02x}", static_cast<std::uint8_t>(byte));
    }
    bytes.remove_prefix(character.size());
  }
  return shown;
}

std::string excerpt(std::string_view bytes) {
  constexpr std::size_t kMostBytes = 40;
  return formatted("\"{}{}\"", printable(bytes.substr(0, kMostBytes)),
                   bytes.size() > kMostBytes ? "…" : "");
}

}  // namespace voxtally
