// The prefix codes of deflate (RFC 1951, section 3.2).
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "io/compression/bit_input.hpp"

namespace voxtally {

/// What a code stands for: `base` plus the number in the extra bits that follow it.
struct Symbol {
  /// The `base` of a length is the length plus this. Literals lie below it.
  static constexpr std::uint16_t kEndOfBlock = 256;
  static constexpr std::uint16_t kInvalid = 0xFFFF;

  std::uint16_t base = kInvalid;
  std::uint8_t code_bits = 0;
  /// Those of the code and the extra ones.
  std::uint8_t all_bits = 0;

  [[nodiscard]] std::size_t value(std::uint64_t bits) const {
    return base + static_cast<std::size_t>(low_bits(bits, all_bits) >> code_bits);
  }
};

class HuffmanCode {
 public:
  /// `meanings` give each symbol's base and, in `all_bits`, its extra bits. False if the lengths
  /// describe no code.
  bool assign(Bytes lengths, std::span<const Symbol> meanings);

  /// The symbol that `bits` start with; its base is `kInvalid` if there is none.
  [[nodiscard]] Symbol decode(std::uint64_t bits) const {
    const Symbol symbol = short_codes_[low_bits(bits, kShortBits)];
    return symbol.code_bits != 0 ? symbol : decode_long(bits);
  }

 private:
  static constexpr unsigned kShortBits = 11;
  static constexpr unsigned kLongestBits = 15;

  [[nodiscard]] Symbol decode_long(std::uint64_t bits) const;

  std::array<Symbol, 1 << kShortBits> short_codes_;
  /// In the order of their codes.
  std::array<Symbol, 288> symbols_;
  /// By length: the first code, the number of codes, and where they start in `symbols_`.
  std::array<std::uint32_t, kLongestBits + 1> firsts_{}, counts_{}, starts_{};
};

struct BlockCodes {
  HuffmanCode literals_and_lengths;
  HuffmanCode distances;
};

/// Deflate64, which Windows uses in large zips, reaches back twice as far with two more distance
/// codes, and gives the last length code 16 extra bits.
enum class Dialect : std::uint8_t { kDeflate, kDeflate64 };

const BlockCodes& fixed_codes(Dialect dialect);

/// Reads the header of a block with dynamic codes.
void read_codes(BitInput& input, Dialect dialect, BlockCodes& codes);

}  // namespace voxtally
