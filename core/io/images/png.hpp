// PNG files through libspng.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "image/mask.hpp"
#include "image/picture.hpp"
#include "io/files/source.hpp"

namespace voxtally {

Grid read_png_grid(const File& file);

/// See `read_mask`.
Mask read_png_mask(const File& file, bool as_colours);

Picture read_png_picture(const File& file);

struct UncompressedPng {
  std::unique_ptr<char[]> bytes;
  std::size_t size;
};

/// The PNG with its image data verified, inflated and stored without checksums. Nothing unless
/// that data is sound and inflates to just `filtered_bytes`.
std::optional<UncompressedPng> uncompress_png(std::string_view png, std::size_t filtered_bytes);

}  // namespace voxtally
