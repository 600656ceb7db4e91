// Saying why two grids do not fit, and what the likely mistake is.
#pragma once

#include <string>

#include "image/grid.hpp"

namespace voxtally {

inline constexpr double kMostOffsetVoxels = 0.1;

/// Such as "LPS": where each axis points.
std::string axis_codes(const Affine& affine, int dimensions);

/// `turned` is `grid` with its axes nearest to those of `onto`, and `offset_voxels` how far a
/// corner is from its place.
[[noreturn]] void fail_mismatch(const Grid& grid, const Grid& turned, const Grid& onto,
                                double offset_voxels, const std::string& file_name);

}  // namespace voxtally
