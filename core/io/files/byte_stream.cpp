#include "io/files/byte_stream.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"

namespace voxtally {
namespace {

class PlainStream final : public ByteStream {
 public:
  PlainStream(const File& file, std::uint64_t offset)
      : reader_(file.open()),
        offset_(std::min(offset, file.size)),
        block_(std::clamp<std::uint64_t>(file.size, 1, kBlockBytes)) {}

 private:
  static constexpr std::uint64_t kBlockBytes = 1 << 19;

  Piece next() override {
    const std::size_t count = reader_->read(offset_, block_);
    offset_ += count;
    return {.bytes = std::span(block_).first(count)};
  }

  std::unique_ptr<Reader> reader_;
  std::uint64_t offset_;
  std::vector<std::uint8_t> block_;
};

}  // namespace

// Some bytes or some zeros, never both.
Piece ByteStream::consume(std::uint64_t most_bytes) {
  if (held_.size() == 0) held_ = next();
  if (held_.bytes.empty()) {
    const std::uint64_t zeros = std::min(held_.zeros, most_bytes);
    held_.zeros -= zeros;
    return {.zeros = zeros};
  }
  const Bytes bytes = held_.bytes.first(std::min<std::uint64_t>(held_.bytes.size(), most_bytes));
  held_.bytes = held_.bytes.subspan(bytes.size());
  return {.bytes = bytes};
}

std::size_t ByteStream::read(std::span<std::uint8_t> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const Piece piece = consume(bytes.size() - filled);
    if (piece.size() == 0) break;
    std::fill_n(std::ranges::copy(piece.bytes, bytes.data() + filled).out, piece.zeros, 0);
    filled += piece.size();
  }
  return filled;
}

std::uint64_t ByteStream::skip(std::uint64_t count) {
  std::uint64_t skipped = 0;
  while (skipped < count) {
    const std::uint64_t size = consume(count - skipped).size();
    if (size == 0) break;
    skipped += size;
  }
  return skipped;
}

Piece ByteStream::take(std::size_t width, std::uint64_t most) {
  if (held_.size() == 0) held_ = next();
  const std::uint64_t whole = (held_.bytes.empty() ? held_.zeros : held_.bytes.size()) / width;
  if (whole > 0) return consume(std::min(whole, most) * width);
  const auto item = std::span(split_item_).first(width);
  return read(item) == width ? Piece{.bytes = item} : Piece{};
}

std::unique_ptr<ByteStream> plain_stream(const File& file, std::uint64_t offset) {
  return std::make_unique<PlainStream>(file, offset);
}

std::unique_ptr<ByteStream> open_stream(const File& file) {
  std::array<std::uint8_t, 3> magic{};
  file.open()->read(0, magic);
  const bool is_gzip = magic == std::array<std::uint8_t, 3>{0x1F, 0x8B, 8};
  return is_gzip ? inflating_stream(file, 0) : plain_stream(file, 0);
}

void fail_truncated(const std::string& file_name, std::string message) {
  fail({.code = "truncated-file",
        .file = file_name,
        .message = std::move(message),
        .remedy = "It was cut short while it was written or copied. Save or copy it again."});
}

}  // namespace voxtally
