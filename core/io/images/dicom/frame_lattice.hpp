// The grid on which the frames of a segmentation lie.
#pragma once

#include <string>
#include <vector>

#include "image/grid.hpp"
#include "io/images/dicom/dicom_file.hpp"

namespace voxtally::dicom {

struct Lattice {
  /// From the first frame's slice to the last one's, since empty frames may be left out.
  Grid grid{};
  /// The slice of each frame.
  std::vector<std::uint32_t> slices{};
};

/// Throws an Error unless the frames are parallel, alike and evenly spaced but for missing ones.
Lattice frame_lattice(const Item& data, const std::string& file_name);

/// The frame's own item of a functional group, else the one that all frames share.
const Item& frame_group(const Item& data, std::size_t frame, Tag group);

}  // namespace voxtally::dicom
