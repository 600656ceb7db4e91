// The gzip and zlib wrappers around deflate data, with their checksums.
#include "io/compression/checksum.hpp"
#include "io/compression/inflate.hpp"
#include "io/files/byte_stream.hpp"

namespace voxtally {
namespace {

constexpr std::uint32_t kGzipMagic = 0x8B1F;
constexpr std::uint32_t kDeflateMethod = 8;

class InflatingStream final : public ByteStream {
 public:
  InflatingStream(const File& file, std::uint64_t offset)
      : input_(file, offset), inflater_(input_), is_gzip_(at_gzip_magic()) {
    begin_member();
  }

 private:
  Piece next() override {
    while (!has_ended_) {
      const Piece piece = inflater_.next();
      if (piece.size() > 0) {
        checksum_ = is_gzip_ ? extend_crc32(checksum_, piece) : extend_adler32(checksum_, piece);
        size_ += static_cast<std::uint32_t>(piece.size());
        return piece;
      }
      check_trailer();
      has_ended_ = !find_next_member();
      if (!has_ended_) begin_member();
    }
    return {};
  }

  bool at_gzip_magic() { return low_bits(input_.cursor().peek(), 16) == kGzipMagic; }

  void begin_member() {
    is_gzip_ ? read_gzip_header() : read_zlib_header();
    checksum_ = is_gzip_ ? 0 : 1;
    size_ = 0;
    inflater_.start();
  }

  void read_zlib_header() {
    constexpr std::uint32_t kHasDictionary = 0x20;
    const std::uint32_t method = input_.take(8);
    const std::uint32_t flags = input_.take(8);
    if ((method & 0x8F) != kDeflateMethod || (method << 8 | flags) % 31 != 0 ||
        (flags & kHasDictionary) != 0) {
      input_.reject("it is neither gzip nor zlib data");
    }
  }

  void read_gzip_header() {
    enum Flag : std::uint8_t { kCrc = 2, kExtra = 4, kName = 8, kComment = 16, kReserved = 0xE0 };
    std::uint32_t crc = 0;
    const auto next_byte = [&] {
      const Bytes byte = input_.take_bytes(1);
      crc = extend_crc32(crc, {.bytes = byte});
      return byte[0];
    };
    std::array<std::uint8_t, 10> fixed{};
    std::ranges::generate(fixed, next_byte);
    const std::uint8_t flags = fixed[3];
    if (fixed[2] != kDeflateMethod || (flags & kReserved) != 0) {
      input_.reject("the gzip header is invalid");
    }
    if ((flags & kExtra) != 0) {
      const unsigned low = next_byte();
      for (unsigned left = low | next_byte() << 8; left > 0; --left) next_byte();
    }
    for (const Flag text : {kName, kComment}) {
      while ((flags & text) != 0 && next_byte() != 0) continue;
    }
    if ((flags & kCrc) != 0 && input_.take(16) != low_bits(crc, 16)) {
      input_.reject("the checksum of the gzip header is wrong");
    }
  }

  void check_trailer() {
    input_.skip_to_byte();
    const std::uint32_t stored = input_.take(32);
    if (load<std::uint32_t>(&stored, !is_gzip_) != checksum_)
      input_.reject("its checksum is wrong");
    if (is_gzip_ && input_.take(32) != size_) input_.reject("its stored length is wrong");
  }

  // Tape archivers pad with zeros, and an editor adds a line end to a file with a text header.
  bool find_next_member() {
    while (!input_.at_end()) {
      if (is_gzip_ && at_gzip_magic()) return true;
      const std::uint32_t byte = input_.take(8);
      if (byte != 0 && byte != '\r' && byte != '\n') input_.reject("other data follows its end");
    }
    return false;
  }

  BitInput input_;
  Inflater inflater_;
  bool is_gzip_;
  bool has_ended_ = false;
  std::uint32_t checksum_ = 0;
  /// Modulo 2^32, as gzip stores it.
  std::uint32_t size_ = 0;
};

}  // namespace

std::unique_ptr<ByteStream> inflating_stream(const File& file, std::uint64_t offset) {
  return std::make_unique<InflatingStream>(file, offset);
}

}  // namespace voxtally
