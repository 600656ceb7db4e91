#include "io/tables/utf8.hpp"

#include <algorithm>
#include <cstdint>

#include "base/format.hpp"
#include "io/files/bytes.hpp"

namespace voxtally {
namespace {

// Zero unless a well-formed character starts here (The Unicode Standard, table 3-7).
std::size_t character_length(std::string_view bytes) {
  const auto lead = static_cast<std::uint8_t>(bytes[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  std::uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  std::uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (std::size_t index = 1; index < length; ++index, lowest = 0x80, highest = 0xBF) {
    const auto next = static_cast<std::uint8_t>(bytes[index]);
    if (next < lowest || next > highest) return 0;
  }
  return length;
}

bool is_control(std::string_view character) {
  const auto within = [&](std::string_view first, std::string_view last) {
    return character >= first && character <= last;
  };
  const bool reorders_text = within("\xE2\x80\xA8", "\xE2\x80\xAE") ||  // U+2028 to U+202E
                             within("\xE2\x81\xA6", "\xE2\x81\xA9");    // U+2066 to U+2069
  return character < " " || within("\x7F", "\xC2\x9F") || reorders_text;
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
    const std::size_t length = character_length(bytes.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::string printable(std::string_view bytes) {
  std::string shown;
  while (!bytes.empty()) {
    const std::size_t length = character_length(bytes);
    const std::string_view character = bytes.substr(0, std::max<std::size_t>(length, 1));
    if (length > 0 && !is_control(character)) {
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
