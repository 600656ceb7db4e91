#include "io/images/array_axes.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "io/images/volume.hpp"

namespace voxtally {
namespace {

using Axes = std::array<int, 3>;

constexpr Axes reversed_axes(int dimensions) {
  return dimensions == 2 ? Axes{1, 0, 2} : Axes{2, 1, 0};
}

// The grid's axes that are an array's last index, the one before it, and its first.
Axes indexed_axes(const Grid& grid) {
  Axes axes{0, 1, 2};
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) {
      if ((*grid.affine)[row][axis] != 0) axes[row] = axis;
    }
  }
  return axes;
}

bool is_indexed(const Grid& grid) { return grid.is_array || is_pixel_grid(grid); }

// As NumPy would print an array's shape.
std::string describe_indexed(const Grid& grid) {
  if (!is_indexed(grid)) return formatted("{} voxels", describe_shape(grid));
  const Axes axes = indexed_axes(grid);
  const std::string plane = formatted("{}, {}", grid.shape[axes[1]], grid.shape[axes[0]]);
  return grid.dimensions == 2 ? formatted("an array of shape ({})", plane)
                              : formatted("an array of shape ({}, {})", grid.shape[axes[2]], plane);
}

std::optional<Alignment> fit_indices(const Grid& grid, const Grid& onto, ArrayAxes order) {
  const int dimensions = (grid.is_array ? grid : onto).dimensions;
  const auto axes_of = [&](const Grid& own) {
    if (is_indexed(own)) return indexed_axes(own);
    return order == ArrayAxes::kZyx ? Axes{0, 1, 2} : reversed_axes(dimensions);
  };
  const Axes from = axes_of(grid);
  const Axes to = axes_of(onto);
  Alignment found;
  for (int index = 0; index < 3; ++index) {
    if (grid.shape[from[index]] != onto.shape[to[index]]) return std::nullopt;
    found.change.from[to[index]] = from[index];
  }
  return found;
}

// Whether each place across the axis has one voxel, and these lie in several channels.
bool is_one_hot(const Region& region, const Grid& grid, int axis) {
  const auto& shape = grid.shape;
  if (voxel_count(region) * shape[axis] != grid.voxel_count()) return false;
  std::set<std::uint32_t> channels;
  Region places;
  for (const Run& run : region) {
    channels.insert(axis == 0 ? run.begin : run.row / shape[1]);
    places.push_back(axis == 0 ? Run{run.row, 0, 1} : Run{run.row % shape[1], run.begin, run.end});
  }
  std::ranges::sort(places);
  Region covered;
  for (const Run& run : places) append_run(covered, run);
  return channels.size() > 1 && voxel_count(covered) == voxel_count(region);
}

}  // namespace

std::vector<std::int64_t> squeezed(std::vector<std::int64_t> shape) {
  for (auto size = shape.begin(); size != shape.end() && shape.size() > 2;) {
    size = *size == 1 ? shape.erase(size) : size + 1;
  }
  return shape;
}

Grid array_grid(std::vector<std::int64_t> shape, bool fortran_order, const std::string& file_name) {
  // Checked in the array's own order, so that a message quotes the shape that its user knows.
  grid_of_sizes(shape, file_name);
  std::ranges::reverse(shape);
  Grid grid = grid_of_sizes(shape, file_name);
  grid.affine = pixel_grid(1, 1, false).affine;
  grid.has_spacing = false;
  grid.is_array = true;
  return fortran_order ? reorient(grid, {.from = reversed_axes(grid.dimensions)}) : grid;
}

Alignment array_alignment(const Grid& grid, const Grid& onto, const std::string& file_name) {
  const std::string both = formatted("It is {}, and the reference is {}.", describe_indexed(grid),
                                     describe_indexed(onto));
  if (grid.extent != Extent::kWhole || onto.extent != Extent::kWhole) {
    fail({.code = "grid-mismatch",
          .file = file_name,
          .message = both + " An array has no position, so it cannot be laid on a segmentation "
                            "that may leave out part of its scan.",
          .remedy = "Save the array as NIfTI or NRRD, with the header of its scan."});
  }
  std::optional<ArrayAxes> order = onto.chosen_axes;
  const bool meets_placed = !is_indexed(grid) || !is_indexed(onto);
  // ImageJ's spacing names the axes.
  if (!meets_placed || (!order && (grid.is_array ? grid : onto).has_spacing)) {
    order = ArrayAxes::kZyx;
  }
  const auto found = fit_indices(grid, onto, order.value_or(ArrayAxes::kZyx));
  const auto other = order ? found : fit_indices(grid, onto, ArrayAxes::kXyz);
  if (found && other && found != other) {
    fail({.code = "ambiguous-axes",
          .file = file_name,
          .message = both + " The array fits with its axes in either order.",
          .remedy = "Say which is right, or save the array with the header of its scan.",
          .choices = {{"arrays are indexed x, y, z, as in nibabel", {{"array_axes", "xyz"}}},
                      {"arrays are indexed z, y, x, as in SimpleITK", {{"array_axes", "zyx"}}}}});
  }
  if (found || other) return found ? *found : *other;
  fail({.code = "shape-mismatch",
        .file = file_name,
        .message = both,
        .remedy = !meets_placed ? "Save one label a voxel, in the reference's shape and axis order."
                  : order ? "Save one label a voxel at the image's size, in the stated axis order."
                          : "Save one label a voxel at the image's size, indexed x, y, z or "
                            "z, y, x."});
}

void refuse_one_hot(const Mask& mask, const std::string& file_name) {
  if (!mask.grid.is_array || mask.grid.dimensions != 3 || mask.regions.size() != 1) return;
  const Region& region = mask.regions.begin()->second;
  if (is_one_hot(region, mask.grid, 0) || is_one_hot(region, mask.grid, 2)) {
    fail_channels(file_name, "a one-hot channel for each class");
  }
}

}  // namespace voxtally
