// PNG files through libspng.
#pragma once

#include "io/source.hpp"
#include "model/mask.hpp"

namespace voxtally {

Grid read_png_grid(const File& file);

/// See `read_mask`.
Mask read_png_mask(const File& file, bool as_colours);

}  // namespace voxtally
