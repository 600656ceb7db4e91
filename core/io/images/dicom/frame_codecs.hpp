// The lossless compressions of a label map's frames. Both throw an Error on a damaged frame.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "io/files/bytes.hpp"

namespace voxtally::dicom {

/// PS3.5, annex G, for samples of one or two bytes.
void decode_rle(Bytes encoded, std::size_t sample_bytes, std::span<std::uint16_t> frame,
                const std::string& file_name);

/// ITU-T T.87, for one component without loss.
void decode_jpeg_ls(Bytes encoded, std::uint32_t columns, std::span<std::uint16_t> frame,
                    const std::string& file_name);

}  // namespace voxtally::dicom
