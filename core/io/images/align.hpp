// Bringing a prediction onto its reference's grid without loss.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "image/mask.hpp"

namespace voxtally {

/// Axis a of the result is axis `from[a]` of the input, reversed where `flipped[a]`.
struct AxisChange {
  std::array<int, 3> from{0, 1, 2};
  std::array<bool, 3> flipped{};

  bool operator==(const AxisChange&) const = default;
};

/// The same voxels with their axes permuted and flipped; the grid and its affine follow.
Mask reorient(const Mask& mask, const AxisChange& change);
Grid reorient(const Grid& grid, const AxisChange& change);

/// The change that puts `grid` onto `onto`. Throws as `align` does.
AxisChange alignment(const Grid& grid, const Grid& onto, const std::string& file_name);

/// The mask on the grid `onto`, reoriented where the affines call for it. Throws an Error that
/// quotes both grids, and names the likely mistake, unless their corners agree within 0.1 voxel.
Mask align(Mask mask, const Grid& onto, const std::string& file_name);

/// The grid of a PNG (rows are runs) or of column-major RLE (columns are runs). Its affine lets
/// `align` turn one into the other.
Grid pixel_grid(std::uint32_t height, std::uint32_t width, bool column_major);

/// Drops an axis of length one, for a task declared 2D. Throws an Error if there is none.
Mask flatten(Mask mask, const std::string& file_name);

}  // namespace voxtally
