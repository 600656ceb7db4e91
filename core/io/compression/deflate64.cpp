#include "io/compression/deflate64.hpp"

#include <algorithm>

#include "io/compression/checksum.hpp"
#include "io/compression/inflate.hpp"

namespace voxtally {
namespace {

class Deflate64Stream final : public ByteStream {
 public:
  Deflate64Stream(const File& file, std::uint64_t offset, std::uint64_t size, std::uint32_t crc)
      : input_(file, offset),
        inflater_(input_, Dialect::kDeflate64),
        left_(size),
        stated_crc_(crc) {
    inflater_.start();
  }

 private:
  Piece next() override {
    const Piece piece = inflater_.next();
    if (piece.size() > left_ || (piece.size() == 0 && left_ > 0)) {
      input_.reject("its stored length is wrong");
    }
    left_ -= piece.size();
    crc_ = extend_crc32(crc_, piece);
    if (left_ == 0 && crc_ != stated_crc_) input_.reject("its checksum is wrong");
    return piece;
  }

  BitInput input_;
  Inflater inflater_;
  std::uint64_t left_;
  std::uint32_t stated_crc_;
  std::uint32_t crc_ = 0;
};

class Deflate64Reader final : public Reader {
 public:
  Deflate64Reader(File archive, std::uint64_t offset, std::uint64_t size, std::uint32_t crc)
      : archive_(std::move(archive)), start_(offset), size_(size), crc_(crc) {}

  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> bytes) override {
    if (offset >= size_) return 0;
    if (!stream_ || offset < position_) {
      stream_ = std::make_unique<Deflate64Stream>(archive_, start_, size_, crc_);
      position_ = 0;
    }
    stream_->skip(offset - position_);
    const std::size_t count =
        stream_->read(bytes.first(std::min<std::uint64_t>(bytes.size(), size_ - offset)));
    position_ = offset + count;
    return count;
  }

 private:
  File archive_;
  std::uint64_t start_;
  std::uint64_t size_;
  std::uint32_t crc_;
  std::unique_ptr<ByteStream> stream_;
  std::uint64_t position_ = 0;
};

}  // namespace

std::unique_ptr<Reader> open_deflate64(File archive, std::uint64_t offset, std::uint64_t size,
                                       std::uint32_t crc) {
  return std::make_unique<Deflate64Reader>(std::move(archive), offset, size, crc);
}

}  // namespace voxtally
