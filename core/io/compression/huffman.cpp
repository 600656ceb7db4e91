#include "io/compression/huffman.hpp"

#include <algorithm>

namespace voxtally {
namespace {

constexpr std::size_t kLengthSymbols = 286;

// The tables of section 3.2.5: after two groups with no extra bits, each group has one more.
constexpr void fill_ranges(std::span<Symbol> symbols, unsigned base, unsigned group_size) {
  for (unsigned index = 0; index < symbols.size(); ++index) {
    const unsigned extra_bits = std::max(index / group_size, 1U) - 1;
    symbols[index] = {static_cast<std::uint16_t>(base), 0, static_cast<std::uint8_t>(extra_bits)};
    base += 1U << extra_bits;
  }
}

struct Meanings {
  std::array<Symbol, 288> lengths{};
  std::array<Symbol, 32> distances{};
  std::size_t distance_count = 0;
};

constexpr Meanings make_meanings(bool is_64) {
  Meanings all{.distance_count = is_64 ? 32U : 30U};
  for (std::uint16_t index = 0; index <= Symbol::kEndOfBlock; ++index) {
    all.lengths[index].base = index;
  }
  fill_ranges(std::span(all.lengths).subspan(257, 28), Symbol::kEndOfBlock + 3, 4);
  all.lengths[285] =
      is_64 ? Symbol{Symbol::kEndOfBlock + 3, 0, 16} : Symbol{Symbol::kEndOfBlock + 258};
  fill_ranges(std::span(all.distances).first(all.distance_count), 1, 2);
  return all;
}

/// By dialect.
constexpr std::array kMeanings{make_meanings(false), make_meanings(true)};

// Codes are packed with their highest bit first, unlike everything else.
std::uint32_t reversed(std::uint32_t code, unsigned length) {
  code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
  code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
  code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
  return ((code & 0xFF) << 8 | code >> 8) >> (16 - length);
}

void read_lengths(BitInput& input, const HuffmanCode& code, std::span<std::uint8_t> lengths) {
  for (std::size_t filled = 0; filled < lengths.size();) {
    BitCursor& cursor = input.cursor();
    const Symbol symbol = code.decode(cursor.peek());
    cursor.position += symbol.code_bits;
    if (symbol.base < 16) {
      lengths[filled++] = symbol.base;
      continue;
    }
    const bool repeats_last = symbol.base == 16;
    if (symbol.base > 18 || (repeats_last && filled == 0)) input.reject("a code is invalid");
    const std::size_t count =
        symbol.base == 18 ? 11 + input.take(7) : 3 + input.take(repeats_last ? 2 : 3);
    if (count > lengths.size() - filled) input.reject("a block has too many codes");
    std::fill_n(&lengths[filled], count, repeats_last ? lengths[filled - 1] : 0);
    filled += count;
  }
}

}  // namespace

bool HuffmanCode::assign(Bytes lengths, std::span<const Symbol> meanings) {
  counts_ = {};
  for (const std::uint8_t length : lengths) ++counts_[length];
  const std::size_t used = lengths.size() - counts_[0];
  counts_[0] = 0;
  for (unsigned length = 1; length <= kLongestBits; ++length) {
    firsts_[length] = 2 * (firsts_[length - 1] + counts_[length - 1]);
    starts_[length] = starts_[length - 1] + counts_[length - 1];
  }
  // The codes must use up all bit patterns, unless there is at most one, of one bit.
  const bool is_complete = firsts_[kLongestBits] + counts_[kLongestBits] == 1U << kLongestBits;
  if (!is_complete && (used > 1 || used != counts_[1])) return false;

  short_codes_.fill({});
  std::array<std::uint32_t, kLongestBits + 1> seen{};
  for (std::size_t index = 0; index < lengths.size(); ++index) {
    const std::uint8_t length = lengths[index];
    if (length == 0) continue;
    const Symbol symbol{meanings[index].base, length,
                        static_cast<std::uint8_t>(length + meanings[index].all_bits)};
    const std::uint32_t rank = seen[length]++;
    symbols_[starts_[length] + rank] = symbol;
    if (length > kShortBits) continue;
    for (std::size_t slot = reversed(firsts_[length] + rank, length); slot < short_codes_.size();
         slot += std::size_t{1} << length) {
      short_codes_[slot] = symbol;
    }
  }
  return true;
}

Symbol HuffmanCode::decode_long(std::uint64_t bits) const {
  const std::uint32_t longest = reversed(low_bits(bits, kLongestBits), kLongestBits);
  for (unsigned length = kShortBits + 1; length <= kLongestBits; ++length) {
    const std::uint32_t rank = (longest >> (kLongestBits - length)) - firsts_[length];
    if (rank < counts_[length]) return symbols_[starts_[length] + rank];
  }
  return {};
}

const BlockCodes& fixed_codes(Dialect dialect) {
  const auto codes_of = [](const Meanings& meanings) {
    std::array<std::uint8_t, 288> lengths{};
    lengths.fill(8);
    std::fill(&lengths[144], &lengths[256], 9);
    std::fill(&lengths[256], &lengths[280], 7);
    BlockCodes fixed;
    fixed.literals_and_lengths.assign(lengths, meanings.lengths);
    lengths.fill(5);
    fixed.distances.assign(std::span(lengths).first(32), meanings.distances);
    return fixed;
  };
  static const std::array codes{codes_of(kMeanings[0]), codes_of(kMeanings[1])};
  return codes[static_cast<std::size_t>(dialect)];
}

void read_codes(BitInput& input, Dialect dialect, BlockCodes& codes) {
  const Meanings& meanings = kMeanings[static_cast<std::size_t>(dialect)];
  constexpr std::array<std::uint8_t, 19> kOrder{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
  const std::size_t length_count = 257 + input.take(5);
  const std::size_t distance_count = 1 + input.take(5);
  const std::size_t header_count = 4 + input.take(4);
  if (length_count > kLengthSymbols || distance_count > meanings.distance_count) {
    input.reject("a block has too many codes");
  }
  std::array<std::uint8_t, kOrder.size()> header_lengths{};
  for (std::size_t index = 0; index < header_count; ++index) {
    header_lengths[kOrder[index]] = input.take(3);
  }
  // The code of the code lengths is needed only until the real codes replace it.
  HuffmanCode& header_code = codes.distances;
  if (!header_code.assign(header_lengths, meanings.lengths)) input.reject("a code is invalid");
  std::array<std::uint8_t, kLengthSymbols + 32> storage{};
  const auto lengths = std::span(storage).first(length_count + distance_count);
  read_lengths(input, header_code, lengths);
  if (lengths[Symbol::kEndOfBlock] == 0 ||
      !codes.literals_and_lengths.assign(lengths.first(length_count), meanings.lengths) ||
      !codes.distances.assign(lengths.subspan(length_count), meanings.distances)) {
    input.reject("a code is invalid");
  }
}

}  // namespace voxtally
