#include "io/compression/bit_input.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/format.hpp"
#include "io/files/byte_stream.hpp"

namespace voxtally {
namespace {

// Small, because a file is also opened for its header alone.
constexpr std::uint64_t kInputBlockBytes = 1 << 15;
// A peek loads this many bytes, so the limit keeps that far from the end of what was read.
constexpr std::size_t kPeekBytes = 8;

}  // namespace

BitInput::BitInput(const File& file, std::uint64_t offset)
    : file_name_(file.name),
      reader_(file.open()),
      offset_(std::min(offset, file.size)),
      block_(std::min(file.size, kInputBlockBytes) + 3 * kPeekBytes),
      cursor_{.block = block_.data()} {}

void BitInput::refill() {
  if (cursor_.position < cursor_.limit || is_last_block_) return;
  const std::size_t used = cursor_.position / 8;
  held_ -= used;
  std::memmove(block_.data(), block_.data() + used, held_);
  cursor_.position %= 8;

  const auto room = std::span(block_).subspan(held_, block_.size() - kPeekBytes - held_);
  const std::size_t count = reader_->read(offset_, room);
  offset_ += count;
  held_ += count;
  is_last_block_ = count < room.size();
  std::fill_n(block_.data() + held_, kPeekBytes, 0);
  cursor_.limit = 8 * (is_last_block_ ? held_ : held_ - kPeekBytes);
}

bool BitInput::at_end() {
  refill();
  if (cursor_.position > cursor_.limit) reject_as_truncated();
  return cursor_.position == cursor_.limit;
}

BitCursor& BitInput::cursor() {
  if (at_end()) reject_as_truncated();
  return cursor_;
}

std::uint32_t BitInput::take(unsigned count) {
  const std::uint64_t bits = cursor().peek();
  cursor_.position += count;
  if (cursor_.position > 8 * held_) reject_as_truncated();
  return static_cast<std::uint32_t>(low_bits(bits, count));
}

void BitInput::skip_to_byte() { cursor_.position = (cursor_.position + 7) / 8 * 8; }

Bytes BitInput::take_bytes(std::size_t most) {
  const std::size_t first = cursor().position / 8;
  const std::size_t count = std::min(most, held_ - first);
  cursor_.position += 8 * count;
  return std::span(block_).subspan(first, count);
}

void BitInput::reject_as_truncated() const {
  fail_truncated(file_name_, "The compressed data ends too early.");
}

void BitInput::reject(std::string_view reason) const {
  if (cursor_.position > 8 * held_) reject_as_truncated();
  fail({.code = "damaged-file",
        .file = file_name_,
        .message = formatted("The compressed data is damaged: {}.", reason),
        .remedy = "Save or copy the file again."});
}

}  // namespace voxtally
