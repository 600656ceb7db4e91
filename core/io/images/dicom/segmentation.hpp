// DICOM Segmentation objects, binary and label map (PS3.3, A.51).
#pragma once

#include "base/error.hpp"
#include "image/mask.hpp"
#include "io/files/source.hpp"

namespace voxtally::dicom {

/// The grid and the names, without reading pixels.
Mask read_outline(const File& file);

/// A segment's label is its number.
Mask read_segments(const File& file);

}  // namespace voxtally::dicom
