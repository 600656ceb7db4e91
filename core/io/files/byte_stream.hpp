// A file's bytes in order, inflated where need be, with long stretches of zeros left unwritten.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include "io/files/bytes.hpp"
#include "io/files/source.hpp"

namespace voxtally {

/// `bytes`, and after them `zeros` zero bytes. Valid until the stream is next used.
struct Piece {
  Bytes bytes{};
  std::uint64_t zeros = 0;

  [[nodiscard]] std::uint64_t size() const { return bytes.size() + zeros; }
};

class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// Both return how many bytes there were; fewer than asked for means the end.
  std::size_t read(std::span<std::uint8_t> bytes);
  std::uint64_t skip(std::uint64_t count);

  /// From 1 to `most` whole items of `width` bytes (at most 8), either all in `bytes` or all in
  /// `zeros`. Empty at the end.
  Piece take(std::size_t width, std::uint64_t most);

 private:
  /// Empty at the end, once every checksum has been verified.
  virtual Piece next() = 0;

  Piece consume(std::uint64_t most_bytes);

  Piece held_;
  std::array<std::uint8_t, 8> split_item_{};
};

std::unique_ptr<ByteStream> plain_stream(const File& file, std::uint64_t offset);

/// Reads gzip (RFC 1952), in one member or several, or zlib (RFC 1950), from `offset` on.
std::unique_ptr<ByteStream> inflating_stream(const File& file, std::uint64_t offset);

/// The whole file, inflated if its first bytes are gzip's.
std::unique_ptr<ByteStream> open_stream(const File& file);

[[noreturn]] void fail_truncated(const std::string& file_name, std::string message);

}  // namespace voxtally
