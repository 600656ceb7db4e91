#include "io/images/mismatch.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/format.hpp"
#include "io/images/align.hpp"

namespace voxtally {
namespace {

std::string describe_grid(const Grid& grid) {
  if (is_pixel_grid(grid)) {
    const bool column_major = (*grid.affine)[0][0] == 0;
    return formatted("{} pixels high and {} wide", grid.shape[column_major ? 0 : 1],
                     grid.shape[column_major ? 1 : 0]);
  }
  std::string spacing = formatted("{:.5g}×{:.5g}", grid.spacing_mm[0], grid.spacing_mm[1]);
  if (grid.dimensions == 3) spacing += formatted("×{:.5g}", grid.spacing_mm[2]);
  // The box of a cropped mask would tell where its labels lie.
  if (grid.extent != Extent::kWhole && grid.affine) {
    return formatted("a box of voxels of {} mm ({})", spacing,
                     axis_codes(*grid.affine, grid.dimensions));
  }
  const std::string size = formatted("{} voxels of {}", describe_shape(grid),
                                     grid.has_spacing ? spacing + " mm" : "no stated size");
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

void fail_mismatch(const Grid& grid, const Grid& turned, const Grid& onto, double offset_voxels,
                   const std::string& file_name) {
  const std::string both =
      formatted("It is {}, but the reference is {}.", describe_grid(grid), describe_grid(onto));
  if (grid.extent != Extent::kWhole || onto.extent != Extent::kWhole) {
    fail({.code = "grid-mismatch",
          .file = file_name,
          .message = both + " The voxels of one cannot be placed on those of the other.",
          .remedy = "Save both with the spacing, origin and direction of their scan."});
  }
  if (turned.shape != onto.shape && grid.shape != onto.shape) {
    fail({.code = "shape-mismatch",
          .file = file_name,
          .message = both,
          .remedy = std::string(shape_remedy(turned, onto))});
  }
  fail({.code = "grid-mismatch",
        .file = file_name,
        .message = formatted("{} Their corners lie up to {:.3g} voxels apart; {} is allowed.", both,
                             offset_voxels, kMostOffsetVoxels),
        .remedy = std::string(placement_remedy(grid, onto))});
}

}  // namespace voxtally
