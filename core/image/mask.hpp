// Labelled regions on a grid.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "image/grid.hpp"
#include "image/region.hpp"

namespace voxtally {

/// A voxel value, a grey value, or a colour as 0xRRGGBB.
using Label = std::int64_t;

/// What a file calls its segments, by their labels. Empty segments have names too.
using SegmentNames = std::map<Label, std::string>;

struct Mask {
  Grid grid{};
  /// Holds no empty region, and not the background label 0. Regions may overlap.
  std::map<Label, Region> regions{};
  /// Empty for a plain label map.
  SegmentNames names{};
  /// The labels are colours.
  bool in_colour = false;
  /// The colour of each label, where the labels are indices into a palette.
  std::vector<Label> palette{};
};

/// The voxels that carry any of `labels`. Label 0 stands for the voxels with no other label.
Region region_of(const Mask& mask, std::span<const Label> labels);

/// The voxels that carry any label.
Region foreground(const Mask& mask);

/// Every voxel of the grid.
Region whole(const Grid& grid);

/// The voxels of a detection map that are above its threshold.
struct ConfidenceMap {
  Grid grid{};
  Region region{};
  /// The largest value in each run of `region`.
  std::vector<double> peaks{};
  /// The least value of the whole map, or 0 if none is negative.
  double lowest = 0;
};

}  // namespace voxtally
