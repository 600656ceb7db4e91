// The zip entries that Windows compresses with Deflate64, which zlib does not read.
#pragma once

#include <cstdint>
#include <memory>

#include "io/files/source.hpp"

namespace voxtally {

/// Reads the `size` bytes whose compressed data begins at `offset` of `archive`. Reading the last
/// of them verifies `crc`.
std::unique_ptr<Reader> open_deflate64(File archive, std::uint64_t offset, std::uint64_t size,
                                       std::uint32_t crc);

}  // namespace voxtally
