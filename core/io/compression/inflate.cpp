#include "io/compression/inflate.hpp"

#include <algorithm>
#include <xsimd/xsimd.hpp>

namespace voxtally {
namespace {

using Chunk = xsimd::make_sized_batch_t<std::uint8_t, 16>;

constexpr std::size_t kHistoryBytes = 1 << 15;
constexpr std::size_t kWindowBytes = 1 << 17;
constexpr std::size_t kLongestMatch = 258;
constexpr std::size_t kHistoryBytes64 = 1 << 16;
constexpr std::size_t kLongestMatch64 = 3 + 0xFFFF;

// A match may begin just inside the window, and is copied in pairs of whole chunks.
constexpr std::size_t slack_bytes(Dialect dialect) {
  return (dialect == Dialect::kDeflate ? kLongestMatch : kLongestMatch64) + 2 * Chunk::size;
}

// Writes up to two chunks past the match.
inline void copy_match(std::uint8_t* out, std::size_t distance, std::size_t length) {
  const std::uint8_t* const end = out + length;
  if (distance >= Chunk::size) {
    do {
      Chunk::load_unaligned(out - distance).store_unaligned(out);
      Chunk::load_unaligned(out + Chunk::size - distance).store_unaligned(out + Chunk::size);
      out += 2 * Chunk::size;
    } while (out < end);
    return;
  }
  // The match repeats a pattern shorter than a chunk: one chunk of it fits at each multiple.
  Chunk pattern(*(out - 1));
  std::size_t step = Chunk::size;
  if (distance > 1) {
    for (std::size_t index = 0; index < Chunk::size; ++index)
      out[index] = *(out + index - distance);
    pattern = Chunk::load_unaligned(out);
    step -= Chunk::size % distance;
  }
  do {
    pattern.store_unaligned(out);
    pattern.store_unaligned(out + step);
    out += 2 * step;
  } while (out < end);
}

bool ends_in_zeros(const std::uint8_t* end, std::size_t count) {
  for (; count >= 32; count -= 32, end -= 32) {
    if (!is_zero_block(end - 32)) return false;
  }
  return std::all_of(end - count, end, [](std::uint8_t byte) { return byte == 0; });
}

// Passes over the copies of `token`, which has `width` bits, and counts them. Where a whole peek
// is made of them, it takes one step.
std::uint64_t skip_repeats(BitCursor& cursor, std::uint64_t token, unsigned width) {
  constexpr unsigned kPeekBits = 57;
  std::uint64_t row = token;
  unsigned row_copies = 1;
  for (; (row_copies + 1) * width <= kPeekBits; ++row_copies) row = row << width | token;
  std::uint64_t copies = 0;
  while (cursor.position < cursor.limit) {
    const std::uint64_t different = low_bits(cursor.peek() ^ row, row_copies * width);
    const unsigned count = different == 0 ? row_copies : std::countr_zero(different) / width;
    cursor.position += count * width;
    copies += count;
    if (different != 0) break;
  }
  return copies;
}

}  // namespace

Inflater::Inflater(BitInput& input, Dialect dialect)
    : input_(input),
      dialect_(dialect),
      window_(new std::uint8_t[kWindowBytes + slack_bytes(dialect)]) {}

void Inflater::start() {
  filled_ = 0;
  zeros_ = 0;
  block_ = Block::kNone;
  is_last_block_ = false;
}

// Keeps only as much of the past, with its zeros, as a match can reach.
void Inflater::make_room() {
  const std::size_t history = dialect_ == Dialect::kDeflate ? kHistoryBytes : kHistoryBytes64;
  const std::size_t zeros = std::min<std::uint64_t>(zeros_, history);
  if (zeros == history || filled_ + zeros >= kWindowBytes) {
    const std::size_t kept = history - zeros;
    std::memmove(window_.get(), window_.get() + filled_ - kept, kept);
    filled_ = kept;
  }
  std::memset(window_.get() + filled_, 0, zeros);
  filled_ += zeros;
  zeros_ = 0;
}

Piece Inflater::next() {
  make_room();
  const std::size_t begin = filled_;
  while (filled_ < kWindowBytes && zeros_ == 0) {
    if (block_ == Block::kCoded) {
      dialect_ == Dialect::kDeflate ? decode() : decode_64();
    } else if (block_ == Block::kStored) {
      copy_stored();
    } else if (is_last_block_) {
      break;
    } else {
      begin_block();
    }
  }
  return {{window_.get() + begin, filled_ - begin}, zeros_};
}

void Inflater::begin_block() {
  is_last_block_ = input_.take(1) != 0;
  const std::uint32_t type = input_.take(2);
  if (type == 3) input_.reject("a block has an unknown type");
  if (type == 0) {
    input_.skip_to_byte();
    stored_left_ = input_.take(16);
    if ((stored_left_ ^ input_.take(16)) != 0xFFFF) input_.reject("a block has a wrong length");
    if (stored_left_ > 0) block_ = Block::kStored;
    return;
  }
  if (type == 2) read_codes(input_, dialect_, dynamic_codes_);
  codes_ = type == 2 ? &dynamic_codes_ : &fixed_codes(dialect_);
  block_ = Block::kCoded;
}

void Inflater::copy_stored() {
  const Bytes bytes = input_.take_bytes(std::min(stored_left_, kWindowBytes - filled_));
  std::ranges::copy(bytes, window_.get() + filled_);
  filled_ += bytes.size();
  stored_left_ -= bytes.size();
  if (stored_left_ == 0) block_ = Block::kNone;
}

// Decodes until the block, the input's block or the window ends, or a stretch of zeros begins.
// One peek holds a whole match, which has at most 48 bits.
void Inflater::decode() {
  BitCursor& shared_cursor = input_.cursor();
  BitCursor cursor = shared_cursor;
  const BlockCodes& codes = *codes_;
  std::uint8_t* const window = window_.get();
  std::size_t filled = filled_;
  bool is_valid = true;
  while (cursor.position < cursor.limit && filled < kWindowBytes) {
    const std::uint64_t bits = cursor.peek();
    const Symbol first = codes.literals_and_lengths.decode(bits);
    cursor.position += first.all_bits;
    if (first.base < Symbol::kEndOfBlock) {
      window[filled++] = static_cast<std::uint8_t>(first.base);
      continue;
    }
    if (first.base == Symbol::kEndOfBlock) {
      block_ = Block::kNone;
      break;
    }
    const Symbol second = codes.distances.decode(bits >> first.all_bits);
    cursor.position += second.all_bits;
    const std::size_t length = first.value(bits) - Symbol::kEndOfBlock;
    const std::size_t distance = second.value(bits >> first.all_bits);
    if (length > kLongestMatch || distance > std::min(filled, kHistoryBytes)) {
      is_valid = false;
      break;
    }
    // Encoders write a long stretch as one longest match over and over. If the bytes that it
    // reaches back over are zeros, so is all of it.
    const unsigned width = first.all_bits + second.all_bits;
    const bool repeats_twice = 3 * width <= 57 && low_bits(bits ^ bits >> width, 2 * width) == 0;
    if (repeats_twice && length == kLongestMatch && ends_in_zeros(window + filled, distance)) {
      zeros_ = (1 + skip_repeats(cursor, low_bits(bits, width), width)) * kLongestMatch;
      break;
    }
    copy_match(window + filled, distance, length);
    filled += length;
  }
  shared_cursor = cursor;
  filled_ = filled;
  if (!is_valid) input_.reject("a match is invalid");
}

// One symbol at a time, because a match may have more bits than a peek holds.
void Inflater::decode_64() {
  const auto take = [&](const HuffmanCode& code) {
    BitCursor& cursor = input_.cursor();
    const std::uint64_t bits = cursor.peek();
    const Symbol symbol = code.decode(bits);
    cursor.position += symbol.all_bits;
    if (symbol.base == Symbol::kInvalid) input_.reject("a code is invalid");
    return symbol.value(bits);
  };
  while (filled_ < kWindowBytes) {
    const std::size_t first = take(codes_->literals_and_lengths);
    if (first == Symbol::kEndOfBlock) {
      block_ = Block::kNone;
      return;
    }
    if (first < Symbol::kEndOfBlock) {
      window_[filled_++] = static_cast<std::uint8_t>(first);
      continue;
    }
    const std::size_t distance = take(codes_->distances);
    if (distance > filled_) input_.reject("a match is invalid");
    copy_match(window_.get() + filled_, distance, first - Symbol::kEndOfBlock);
    filled_ += first - Symbol::kEndOfBlock;
  }
}

}  // namespace voxtally
