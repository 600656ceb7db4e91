// Reading image files of every format as masks, confidence maps and pictures.
// Every function throws an Error on a file that it cannot read whole. `source` holds the file and,
// for a detached header, its data file. Warnings go to `diagnostics`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "image/mask.hpp"
#include "image/picture.hpp"
#include "io/files/source.hpp"
#include "io/images/formats.hpp"

namespace voxtally {

/// The file that holds the voxels of a detached header (.hdr, .nhdr, .mhd), or null. It is part of
/// the input as much as the header is.
const File* detached_data(const Source& source, const File& file);

/// From the header alone. `dimensions` is what the file declares: 3 for H×W×1, 2 for a PNG.
Grid read_grid(const Source& source, const File& file, Diagnostics& diagnostics);

/// The `names` of `read_mask`, without decoding voxels.
SegmentNames read_segment_names(const Source& source, const File& file);

/// Grey and palette PNGs give their values or indices as labels. Colour PNGs give 0xRRGGBB, unless
/// every pixel is grey. With `as_colours`, all PNGs give 0xRRGGBB, palettes through their colours.
/// The same holds for TIFFs.
Mask read_mask(const Source& source, const File& file, Diagnostics& diagnostics,
               bool as_colours = false);

/// The voxels above `threshold`, in the axis order of `onto` (see `align`).
ConfidenceMap read_confidence_map(const Source& source, const File& file, const Grid& onto,
                                  double threshold, Diagnostics& diagnostics);

/// The two steps of that for each value of the image `name`, and for each of its runs in order.
bool is_candidate(double value, double threshold, const std::string& name);
void add_candidate(ConfidenceMap& map, Run run, double value, const std::string& name);

/// A PNG, JPEG, TIFF or array, without its alpha channel.
Picture read_picture(const File& file);

/// Takes the voxels from `begin` up to `end` in the file's order, which all have one scaled value.
using ValueVisitor = std::function<void(std::uint32_t begin, std::uint32_t end, double value)>;
void visit_values(const Source& source, const File& file, Diagnostics& diagnostics,
                  const ValueVisitor& visit);

struct Intensities {
  Grid grid{};
  std::vector<float> values{};
};

/// A scan's scaled values, for display.
Intensities read_intensities(const Source& source, const File& file, Diagnostics& diagnostics);

}  // namespace voxtally
