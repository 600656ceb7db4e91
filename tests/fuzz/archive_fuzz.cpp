// Zip archives, and our inflater against zlib: both accept the same data and give the same bytes.
#include <zlib.h>

#include <optional>
#include <vector>

#include "io/compression/deflate64.hpp"
#include "io/compression/inflate.hpp"
#include "io/files/byte_stream.hpp"
#include "io/files/paths.hpp"
#include "support/fuzzing.hpp"

namespace voxtally::fuzzing {
namespace {

constexpr std::size_t kMostBytes = 400'000;

// Nothing where the data is invalid. Output stops once it is past `kMostBytes`.
std::optional<std::string> inflate_with_zlib(std::string deflated) {
  static std::string out(kMostBytes + 1, '\0');
  z_stream stream{};
  inflateInit2(&stream, -MAX_WBITS);
  stream.next_in = reinterpret_cast<Bytef*>(deflated.data());
  stream.avail_in = deflated.size();
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = out.size();
  const bool is_valid = inflate(&stream, Z_FINISH) == Z_STREAM_END || stream.avail_out == 0;
  inflateEnd(&stream);
  return is_valid ? std::optional(out.substr(0, stream.total_out)) : std::nullopt;
}

// Raw deflate has no checksum, so the fuzzer's changes reach the end of the decoder.
void compare_with_zlib(const File& file, const std::string& deflated) {
  const auto expected = inflate_with_zlib(deflated);
  if (expected && expected->size() > kMostBytes) return;
  std::string found;
  const bool accepted = accepts([&] {
    BitInput input(file, 0);
    Inflater inflater(input);
    for (Piece piece; found.size() <= kMostBytes && (piece = inflater.next()).size() > 0;) {
      found.append(reinterpret_cast<const char*>(piece.bytes.data()), piece.bytes.size());
      found.append(piece.zeros, '\0');
    }
    input.at_end();
  });
  require(accepted == expected.has_value(), "zlib judges the data alike");
  require(!accepted || found == *expected, "zlib gives the same bytes");
}

void read_zip(const File& file) {
  for (const File& entry : open_zip(file).files) {
    require(confined_path(entry.path) == entry.path, "an entry stays inside its zip");
    accepts([&] { open_stream(entry)->skip(kMostBytes); });
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes = input(data, size);
  const Source source = memory_source("fuzz", {{"input", bytes}});
  const File& file = source.files[0];
  if (bytes.starts_with("PK")) {
    accepts([&] { read_zip(file); });
  } else {
    accepts([&] { inflating_stream(file, 0)->skip(kMostBytes); });
    accepts([&] {
      std::vector<std::uint8_t> out(kMostBytes);
      open_deflate64(file, 0, kMostBytes, 0)->read(0, out);
    });
    compare_with_zlib(file, bytes);
  }
  return 0;
}

}  // namespace voxtally::fuzzing
