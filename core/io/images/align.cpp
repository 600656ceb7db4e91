#include "io/images/align.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/format.hpp"

namespace voxtally {
namespace {

constexpr double kMostOffsetVoxels = 0.1;

using Placement = Eigen::Matrix<double, 3, 4>;

// From the voxel indices of `grid` to those of `onto`. Without both affines the axes and the first
// voxels are taken to coincide, and only the spacings can differ.
Placement index_map(const Grid& grid, const Grid& onto) {
  Placement from = Placement::Zero();
  Placement to = Placement::Zero();
  for (int row = 0; row < 3; ++row) {
    from(row, row) = grid.spacing_mm[row];
    to(row, row) = onto.spacing_mm[row];
    for (int column = 0; grid.affine && onto.affine && column < 4; ++column) {
      from(row, column) = (*grid.affine)[row][column];
      to(row, column) = (*onto.affine)[row][column];
    }
  }
  from.col(3) -= to.col(3);
  return to.leftCols<3>().inverse() * from;
}

// The order and directions that bring the axes closest to those of `onto`.
AxisChange nearest_change(const Placement& map) {
  AxisChange best;
  double best_fit = 0;
  std::array<int, 3> from{0, 1, 2};
  do {
    const double fit = std::abs(map(0, from[0]) * map(1, from[1]) * map(2, from[2]));
    if (fit > best_fit) {
      best_fit = fit;
      best = {from, {map(0, from[0]) < 0, map(1, from[1]) < 0, map(2, from[2]) < 0}};
    }
  } while (std::ranges::next_permutation(from).found);
  return best;
}

// How far apart the centres of corner voxels lie at most, in voxels along an axis of `onto`.
double corner_offset(const Grid& grid, const Grid& onto) {
  const Placement map = index_map(grid, onto);
  if (!map.allFinite()) return HUGE_VAL;
  double largest = 0;
  for (int corner = 0; corner < 8; ++corner) {
    Eigen::Vector4d index(0, 0, 0, 1);
    for (int axis = 0; axis < 3; ++axis)
      index[axis] = (corner >> axis & 1) * (grid.shape[axis] - 1.0);
    largest = std::max(largest, (map * index - index.head<3>()).cwiseAbs().maxCoeff());
  }
  return largest;
}

// Such as "LPS": where each axis points.
std::string axis_codes(const Affine& affine, int dimensions) {
  std::string codes;
  for (int axis = 0; axis < dimensions; ++axis) {
    int row = 0;
    for (int other = 1; other < 3; ++other) {
      if (std::abs(affine[other][axis]) > std::abs(affine[row][axis])) row = other;
    }
    codes += (affine[row][axis] > 0 ? "RAS" : "LPI")[row];
  }
  return codes;
}

bool is_pixel_grid(const Grid& grid) {
  return grid == pixel_grid(grid.shape[1], grid.shape[0], false) ||
         grid == pixel_grid(grid.shape[0], grid.shape[1], true);
}

std::string describe_grid(const Grid& grid) {
  if (is_pixel_grid(grid)) {
    const bool column_major = (*grid.affine)[0][0] == 0;
    return formatted("{} pixels high and {} wide", grid.shape[column_major ? 0 : 1],
                     grid.shape[column_major ? 1 : 0]);
  }
  std::string spacing = formatted("{:.5g}×{:.5g}", grid.spacing_mm[0], grid.spacing_mm[1]);
  if (grid.dimensions == 3) spacing += formatted("×{:.5g}", grid.spacing_mm[2]);
  const std::string size = formatted("{} voxels of {} mm", describe_shape(grid), spacing);
  if (!grid.affine) return size + " with no orientation";
  const Affine& affine = *grid.affine;
  return formatted("{} ({}, origin {:.6g}, {:.6g}, {:.6g})", size,
                   axis_codes(affine, grid.dimensions), affine[0][3] + 0.0, affine[1][3] + 0.0,
                   affine[2][3] + 0.0);
}

std::string_view shape_remedy(const Grid& turned, const Grid& onto) {
  if (std::ranges::is_permutation(turned.shape, onto.shape)) {
    return "The axes look transposed: SimpleITK's arrays are z, y, x and nibabel's are x, y, z. "
           "Transpose the array before saving it.";
  }
  bool same_extent = true;
  bool same_spacing = true;
  for (int axis = 0; axis < onto.dimensions; ++axis) {
    const double ratio = turned.spacing_mm[axis] / onto.spacing_mm[axis];
    same_spacing = same_spacing && std::abs(ratio - 1) < 0.01;
    same_extent = same_extent && std::abs(ratio * turned.shape[axis] / onto.shape[axis] - 1) < 0.1;
  }
  if (same_spacing && !is_pixel_grid(onto)) {
    return "It looks cropped, padded or resized to another resolution. Put it back on the "
           "reference's grid.";
  }
  return same_extent ? "It covers the same space at another resolution. Resample it to the "
                       "reference's grid, with nearest neighbours."
                     : "It may be at the model's resolution, or belong to another case. Resample "
                       "it to the reference's grid, with nearest neighbours.";
}

std::string_view placement_remedy(const Grid& grid, const Grid& onto) {
  if (grid.shape != onto.shape) {
    return "The axes were reordered, but the affine does not follow. Save the array in the "
           "reference's axis order, with the reference's affine.";
  }
  if (grid.affine && onto.affine &&
      axis_codes(*grid.affine, grid.dimensions) != axis_codes(*onto.affine, grid.dimensions)) {
    return "Its axes are flipped or transposed, or its affine was lost. Save it with the affine "
           "of the scan that it was made from.";
  }
  return "Save it with the spacing, origin and direction of the scan that it was made from.";
}

}  // namespace

AxisChange alignment(const Grid& grid, const Grid& onto, const std::string& file_name) {
  if (grid == onto) return {};
  const AxisChange change = nearest_change(index_map(grid, onto));
  const Grid turned = reorient(grid, change);
  const auto both = [&] {
    return formatted("It is {}, but the reference is {}.", describe_grid(grid),
                     describe_grid(onto));
  };
  if (turned.shape != onto.shape && grid.shape != onto.shape) {
    fail({.code = "shape-mismatch",
          .file = file_name,
          .message = both(),
          .remedy = std::string(shape_remedy(turned, onto))});
  }
  const double offset = corner_offset(turned.shape == onto.shape ? turned : grid, onto);
  if (turned.shape != onto.shape || offset > kMostOffsetVoxels) {
    fail({.code = "grid-mismatch",
          .file = file_name,
          .message = formatted("{} Their corners lie up to {:.3g} voxels apart; {} is allowed.",
                               both(), offset, kMostOffsetVoxels),
          .remedy = std::string(placement_remedy(grid, onto))});
  }
  return change;
}

Mask align(Mask mask, const Grid& onto, const std::string& file_name) {
  const AxisChange change = alignment(mask.grid, onto, file_name);
  if (change != AxisChange{}) mask = reorient(mask, change);
  mask.grid = onto;
  return mask;
}

Grid pixel_grid(std::uint32_t height, std::uint32_t width, bool column_major) {
  constexpr Affine kRows{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  const Grid rows{.shape = {width, height, 1}, .dimensions = 2, .affine = kRows};
  return column_major ? reorient(rows, {.from = {1, 0, 2}}) : rows;
}

Mask flatten(Mask mask, const std::string& file_name) {
  const auto shape = mask.grid.shape;
  if (std::ranges::find(shape, 1U) == shape.end()) {
    fail({.code = "not-2d",
          .file = file_name,
          .message = formatted("It is a volume of {} voxels, but the task is 2D.",
                               describe_shape(mask.grid)),
          .remedy = "Save each slice as its own file."});
  }
  if (shape[2] != 1) {
    mask = reorient(mask, {.from = shape[1] == 1 ? std::array{0, 2, 1} : std::array{1, 2, 0}});
  }
  mask.grid.dimensions = 2;
  return mask;
}

}  // namespace voxtally
