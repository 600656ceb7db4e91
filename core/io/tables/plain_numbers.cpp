// Spaces are found 64 bytes at a time, and each number is converted as one word, so that nothing
// branches on a digit and no number waits for the one before it.
#include "io/tables/plain_numbers.hpp"

#include <string>
#include <xsimd/xsimd.hpp>

#include "io/files/bytes.hpp"

namespace voxtally {
namespace {

using Chunk = xsimd::make_sized_batch_t<std::uint8_t, 16>;

constexpr std::size_t kTextBlockBytes = 64;
constexpr std::size_t kMostDigits = 8;

// A bit for each space. Nothing if the block holds anything but spaces and digits.
std::optional<std::uint64_t> spaces_in(const char* block) {
  std::uint64_t spaces = 0;
  std::uint64_t digits = 0;
  for (std::size_t at = 0; at < kTextBlockBytes; at += Chunk::size) {
    const Chunk bytes = Chunk::load_unaligned(reinterpret_cast<const std::uint8_t*>(block + at));
    spaces |= (bytes == Chunk(' ')).mask() << at;
    digits |= (bytes - Chunk('0') < Chunk(10)).mask() << at;
  }
  return (spaces | digits) == UINT64_MAX ? std::optional(spaces) : std::nullopt;
}

// With the last digit in the highest byte, neighbours join into twos, fours and then all eight.
std::uint32_t number_at(const char* start, std::size_t length) {
  std::uint64_t digits = load<std::uint64_t>(start) << (64 - 8 * length) & 0x0F0F0F0F0F0F0F0F;
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000FFFF0000FFFF;
  return (digits * (std::uint64_t{10000} << 32 | 1)) >> 32;
}

}  // namespace

std::optional<std::vector<std::int64_t>> parse_plain_numbers(std::string_view text) {
  // A space ends the last number, and digits that no space ends fill the last block.
  std::string padded;
  padded.reserve(text.size() + 1 + kTextBlockBytes + kMostDigits);
  padded.append(text).append(" ").append(kTextBlockBytes + kMostDigits, '0');
  std::vector<std::int64_t> numbers(text.size() / 2 + 1);
  std::int64_t* next = numbers.data();
  std::size_t start = 0;
  for (std::size_t block = 0; block <= text.size(); block += kTextBlockBytes) {
    const std::optional<std::uint64_t> spaces = spaces_in(&padded[block]);
    if (!spaces) return std::nullopt;
    for (std::uint64_t rest = *spaces; rest != 0; rest &= rest - 1) {
      const std::size_t end = block + std::countr_zero(rest);
      if (end - start - 1 >= kMostDigits) return std::nullopt;
      *next++ = number_at(&padded[start], end - start);
      start = end + 1;
    }
  }
  numbers.resize(next - numbers.data());
  return numbers;
}

}  // namespace voxtally
