// A compressed file as bits, lowest first, read a block at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/bytes.hpp"
#include "io/files/source.hpp"

namespace voxtally {

/// A place in a block of bits. It is a plain value, so that a loop can keep it in registers.
struct BitCursor {
  const std::uint8_t* block = nullptr;
  std::size_t position = 0;
  /// `peek` is safe below this position.
  std::size_t limit = 0;

  /// The next 57 bits or more.
  [[nodiscard]] std::uint64_t peek() const {
    return load<std::uint64_t>(block + position / 8) >> position % 8;
  }
};

constexpr std::uint64_t low_bits(std::uint64_t bits, unsigned count) {
  return bits & ((std::uint64_t{1} << count) - 1);
}

class BitInput {
 public:
  BitInput(const File& file, std::uint64_t offset);

  /// A cursor below its limit, for the caller to advance. Throws an Error at the end of the file.
  BitCursor& cursor();
  /// At most 32 bits.
  std::uint32_t take(unsigned count);
  void skip_to_byte();
  /// From 1 to `most` bytes, which start at a byte's boundary.
  Bytes take_bytes(std::size_t most);
  /// Throws an Error if more bits were taken than the file has.
  bool at_end();

  /// Throws an Error for data that breaks its format.
  [[noreturn]] void reject(std::string_view reason) const;

 private:
  void refill();
  [[noreturn]] void reject_as_truncated() const;

  std::string file_name_;
  std::unique_ptr<Reader> reader_;
  std::uint64_t offset_;
  std::vector<std::uint8_t> block_;
  std::size_t held_ = 0;
  bool is_last_block_ = false;
  BitCursor cursor_;
};

}  // namespace voxtally
