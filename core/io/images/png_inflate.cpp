// libspng inflates with zlib, which takes most of the time on a video frame. libdeflate is more
// than twice as fast, so it inflates first and libspng is given the same PNG uncompressed.
#include <libdeflate.h>

#include <algorithm>

#include "io/files/bytes.hpp"
#include "io/images/png.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kSignatureBytes = 8;
// A chunk has its length and its type before its data, and a CRC of type and data after it.
constexpr std::size_t kChunkHeadBytes = 8;
constexpr std::size_t kChunkFrameBytes = 12;
constexpr std::size_t kStoredBlockBytes = 0xFFFF;
constexpr std::size_t kStoredHeadBytes = 5;

struct ImageData {
  /// Where the IDAT chunks begin and end in the file.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string deflated;
};

std::optional<ImageData> gather_image_data(std::string_view png) {
  ImageData data;
  data.deflated.reserve(png.size());
  for (std::size_t at = kSignatureBytes; at + kChunkFrameBytes <= png.size();) {
    const auto length = load<std::uint32_t>(&png[at], true);
    if (length > png.size() - at - kChunkFrameBytes) return std::nullopt;
    const auto stored_crc = load<std::uint32_t>(&png[at + kChunkHeadBytes + length], true);
    if (libdeflate_crc32(0, &png[at + 4], 4 + length) != stored_crc) return std::nullopt;
    if (png.substr(at + 4, 4) == "IDAT") {
      if (data.begin == 0) data.begin = at;
      data.deflated += png.substr(at + kChunkHeadBytes, length);
    } else if (data.begin != 0) {
      data.end = at;
      return data;
    }
    at += kChunkFrameBytes + length;
  }
  return std::nullopt;
}

bool inflate_exactly(std::string_view deflated, char* out, std::size_t size) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return inflater && libdeflate_zlib_decompress(inflater.get(), deflated.data(), deflated.size(),
                                                out, size, nullptr) == LIBDEFLATE_SUCCESS;
}

// libdeflate picks each routine for the processor on first use, without a lock. Using them all at
// start-up settles that before there is a second thread.
[[maybe_unused]] const bool kRoutinesChosen = [] {
  constexpr std::string_view kEmptyStream("\x78\x9c\x03\x00\x00\x00\x00\x01", 8);
  char byte = 0;
  return libdeflate_crc32(0, &byte, 1) != 0 && inflate_exactly(kEmptyStream, &byte, 0);
}();

template <class Value>
char* put(char* out, Value value, bool big_endian) {
  value = load<Value>(&value, big_endian);
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

// Moves `bytes`, which lie later in the same buffer, to `out` as deflate's stored blocks.
char* put_stored_blocks(char* out, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto length = static_cast<std::uint16_t>(std::min(bytes.size(), kStoredBlockBytes));
    *out++ = length == bytes.size() ? 1 : 0;
    out = put<std::uint16_t>(put(out, length, false), ~length, false);
    std::memmove(out, bytes.data(), length);
    out += length;
    bytes.remove_prefix(length);
  }
  return out;
}

}  // namespace

std::optional<UncompressedPng> uncompress_png(std::string_view png, std::size_t filtered_bytes) {
  constexpr std::string_view kTypeAndZlibHead = "IDAT\x78\x01";
  const auto data = gather_image_data(png);
  if (!data) return std::nullopt;
  const std::size_t blocks = (filtered_bytes + kStoredBlockBytes - 1) / kStoredBlockBytes;
  const std::size_t length = 2 + blocks * kStoredHeadBytes + filtered_bytes + 4;
  const std::size_t size = data->begin + kChunkFrameBytes + length + png.size() - data->end;
  UncompressedPng result{std::unique_ptr<char[]>(new char[size]), size};
  char* const filtered = result.bytes.get() + size - filtered_bytes;
  if (!inflate_exactly(data->deflated, filtered, filtered_bytes)) return std::nullopt;

  char* const chunk = std::ranges::copy(png.substr(0, data->begin), result.bytes.get()).out;
  char* out = std::ranges::copy(kTypeAndZlibHead, put<std::uint32_t>(chunk, length, true)).out;
  out = put_stored_blocks(out, {filtered, filtered_bytes});
  // In place of the Adler-32 and the CRC, which have been checked.
  out = std::fill_n(out, 8, 0);
  std::ranges::copy(png.substr(data->end), out);
  return result;
}

}  // namespace voxtally
