// TIFF and JPEG files, which are decoded a page at a time.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "image/picture.hpp"
#include "io/images/stretches.hpp"

namespace voxtally {

/// Takes one page: a plane for each channel, row by row, with alpha last.
using PageVisitor = std::function<void(Bytes planes)>;

struct Raster {
  std::string file_name{};
  Grid grid{};
  /// Samples of fewer than 8 bits take a byte each.
  VoxelType type{};
  /// The largest unsigned sample, up to 65,535.
  int peak = 255;
  /// 1 or 3, without alpha.
  std::size_t colours = 1;
  bool has_alpha = false;
  /// 0 is shown as white.
  bool inverted = false;
  bool lossy = false;
  /// As 0xRRGGBB, for every value that a sample can have; or empty.
  std::vector<std::uint32_t> palette{};
  std::function<void(const PageVisitor&)> read_pages{};
};

/// tifffile marks an array of 3 or 4 slices as colour planes. With `planes_are_slices` it is a
/// stack again.
Raster open_tiff(const File& file, bool planes_are_slices);
Raster open_jpeg(const File& file);

/// See `read_mask`. Throws an Error where the raster is lossy.
Mask raster_mask(const Raster& raster, bool as_colours);
Picture raster_picture(const Raster& raster);
/// Throws an Error on colours.
void read_stretches(const Raster& raster, const StretchVisitor& visit);

}  // namespace voxtally
