// Run-length encoded masks, as they stand in one cell of a table.
#pragma once

#include <cstdint>
#include <string_view>

#include "image/region.hpp"

namespace voxtally {

enum class RleDialect : std::uint8_t {
  kStartLength,  ///< Kaggle's pairs of start and length.
  kRelative,     ///< Pairs whose start counts from the end of the run before, as in SIIM-ACR.
  kCoco,         ///< COCO's alternating counts, as numbers or as a string.
};

struct RleFormat {
  std::uint32_t height = 0;
  std::uint32_t width = 0;
  RleDialect dialect = RleDialect::kStartLength;
  bool column_major = true;
  /// The number of the first pixel in `kStartLength`.
  int base = 1;
};

/// The mask on `pixel_grid(height, width, column_major)`. An empty cell and `-1` are empty masks.
/// Throws an Error, with no file or place, that names the likely dialect, base or size.
Region decode_rle(std::string_view encoded, const RleFormat& format);

}  // namespace voxtally
