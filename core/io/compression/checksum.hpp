// CRC-32 and Adler-32 that pass over zeros without reading them.
#pragma once

#include <cstdint>

#include "io/files/byte_stream.hpp"

namespace voxtally {

/// The checksum of the data behind `crc` or `adler`, followed by `piece`.
std::uint32_t extend_crc32(std::uint32_t crc, const Piece& piece);
std::uint32_t extend_adler32(std::uint32_t adler, const Piece& piece);

/// As `extend_crc32`, but mostly by XOR. That pays where the processor has no carry-less
/// multiplication, as in WebAssembly.
std::uint32_t extend_folded_crc32(std::uint32_t crc, Bytes bytes);

}  // namespace voxtally
