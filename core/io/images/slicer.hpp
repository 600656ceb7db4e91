// The segmentations of 3D Slicer: NRRD files whose header lists segments, which may lie in layers.
#pragma once

#include <string>

#include "io/images/text_header.hpp"
#include "io/images/volume.hpp"

namespace voxtally {

/// From the keys that begin with "Segment".
Segmentation read_segmentation_keys(const TextHeader& header, std::uint32_t layers,
                                    const std::string& file_name);

/// The stored box, grown to the scan where the header names one on the same lattice.
Grid segmentation_grid(const Volume& volume, Diagnostics& diagnostics);

/// On `segmentation_grid`.
Mask read_segmentation(const Volume& volume, Diagnostics& diagnostics);

}  // namespace voxtally
