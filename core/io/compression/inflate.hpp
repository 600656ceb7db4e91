// Inflating deflate data (RFC 1951) in bounded memory, without writing its long stretches of zeros.
//
// Label volumes are almost all zeros. libdeflate needs the whole volume in memory, and zlib, which
// streams, copies zeros a byte at a time. Both write every zero, for the checksum and the search
// for runs to read again. Here zeros are only counted, and the rest is handed on while in cache.
#pragma once

#include <cstdint>
#include <memory>

#include "io/compression/bit_input.hpp"
#include "io/compression/huffman.hpp"
#include "io/files/byte_stream.hpp"

namespace voxtally {

class Inflater {
 public:
  explicit Inflater(BitInput& input, Dialect dialect = Dialect::kDeflate);

  /// Begins a deflate stream at the input's position.
  void start();
  /// Empty after the last block.
  Piece next();

 private:
  enum class Block : std::uint8_t { kNone, kStored, kCoded };

  void make_room();
  void begin_block();
  void copy_stored();
  void decode();
  void decode_64();

  BitInput& input_;
  Dialect dialect_;
  /// The bytes that matches may refer to, then the new ones, up to `filled_`.
  std::unique_ptr<std::uint8_t[]> window_;
  std::size_t filled_ = 0;
  /// Zeros after `filled_` that are not in the window yet.
  std::uint64_t zeros_ = 0;
  Block block_ = Block::kNone;
  bool is_last_block_ = false;
  std::size_t stored_left_ = 0;
  const BlockCodes* codes_ = nullptr;
  BlockCodes dynamic_codes_;
};

}  // namespace voxtally
