// Permuting and flipping the axes of a mask, on its runs.
#include <algorithm>

#include "io/images/align.hpp"

namespace voxtally {
namespace {

using Shape = std::array<std::uint32_t, 3>;

Region swap_slow_axes(Region region, Shape& shape) {
  for (Run& run : region) run.row = run.row / shape[1] + run.row % shape[1] * shape[2];
  std::swap(shape[1], shape[2]);
  std::ranges::sort(region);
  return region;
}

// The voxels of `region` whose neighbour at `step` along axis 1 is outside it, each as its row
// and place once axes 0 and 1 are swapped, in ascending order.
std::vector<std::uint64_t> edge_voxels(const Region& region, const Shape& shape, int step) {
  Region neighbours;
  for (const Run& run : region) {
    if (run.row % shape[1] - step < shape[1]) {
      neighbours.push_back({run.row - step, run.begin, run.end});
    }
  }
  std::vector<std::uint64_t> voxels;
  for (const Run& run : subtract(region, neighbours)) {
    const std::uint64_t first_row = std::uint64_t{run.row / shape[1]} * shape[0];
    for (std::uint32_t i = run.begin; i < run.end; ++i) {
      voxels.push_back((first_row + i) << 32 | run.row % shape[1]);
    }
  }
  std::ranges::sort(voxels);
  return voxels;
}

// Runs along axis 1 begin and end where a row differs from the next, so the cost follows the
// surface and not the volume.
Region swap_fast_axes(const Region& region, Shape& shape) {
  const std::vector<std::uint64_t> firsts = edge_voxels(region, shape, -1);
  const std::vector<std::uint64_t> lasts = edge_voxels(region, shape, 1);
  Region swapped(firsts.size());
  for (std::size_t index = 0; index < swapped.size(); ++index) {
    swapped[index] = {static_cast<std::uint32_t>(firsts[index] >> 32),
                      static_cast<std::uint32_t>(firsts[index]),
                      static_cast<std::uint32_t>(lasts[index]) + 1};
  }
  std::swap(shape[0], shape[1]);
  return swapped;
}

// Reverses each group of runs that lie in the same `rows` rows.
void reverse_within(Region& region, std::uint32_t rows) {
  for (auto first = region.begin(); first != region.end();) {
    const std::uint32_t first_row = first->row - first->row % rows;
    const auto last = std::find_if(first, region.end(),
                                   [&](const Run& run) { return run.row - first_row >= rows; });
    std::reverse(first, last);
    first = last;
  }
}

Region flip(Region region, const Shape& shape, const std::array<bool, 3>& flipped) {
  if (flipped == std::array<bool, 3>{}) return region;
  for (Run& run : region) {
    const std::uint32_t j = run.row % shape[1];
    const std::uint32_t k = run.row / shape[1];
    run.row = (flipped[1] ? shape[1] - 1 - j : j) + (flipped[2] ? shape[2] - 1 - k : k) * shape[1];
    if (flipped[0]) run = {run.row, shape[0] - run.end, shape[0] - run.begin};
  }
  // Reversals restore the order without a sort. Each one turns the faster axes around too.
  if (flipped[2]) std::ranges::reverse(region);
  if (flipped[1] != flipped[2]) reverse_within(region, shape[1]);
  if (flipped[0] != flipped[1]) reverse_within(region, 1);
  return region;
}

// Any order of three axes is at most three swaps of neighbours.
Region reorient(Region region, Shape shape, const AxisChange& change) {
  std::array<int, 3> order{0, 1, 2};
  const auto swap_slow = [&] {
    region = swap_slow_axes(std::move(region), shape);
    std::swap(order[1], order[2]);
  };
  if (change.from[0] == 2) swap_slow();
  if (change.from[0] != 0) {
    region = swap_fast_axes(region, shape);
    std::swap(order[0], order[1]);
  }
  if (order != change.from) swap_slow();
  return flip(std::move(region), shape, change.flipped);
}

std::array<double, 3> reorient(const std::array<double, 3>& spacing_mm, const AxisChange& change) {
  return {spacing_mm[change.from[0]], spacing_mm[change.from[1]], spacing_mm[change.from[2]]};
}

Affine reorient(const Affine& affine, const Shape& shape, const AxisChange& change) {
  Affine changed = affine;
  for (int axis = 0; axis < 3; ++axis) {
    const int from = change.from[axis];
    for (int row = 0; row < 3; ++row) {
      const double step = affine[row][from];
      changed[row][axis] = change.flipped[axis] ? -step : step;
      if (change.flipped[axis]) changed[row][3] += step * (shape[from] - 1);
    }
  }
  return changed;
}

}  // namespace

Grid reorient(const Grid& grid, const AxisChange& change) {
  Grid changed = grid;
  for (int axis = 0; axis < 3; ++axis) changed.shape[axis] = grid.shape[change.from[axis]];
  changed.spacing_mm = reorient(grid.spacing_mm, change);
  if (grid.affine) changed.affine = reorient(*grid.affine, grid.shape, change);
  if (grid.rival) {
    changed.rival->spacing_mm = reorient(grid.rival->spacing_mm, change);
    changed.rival->affine = reorient(grid.rival->affine, grid.shape, change);
  }
  return changed;
}

Mask reorient(const Mask& mask, const AxisChange& change) {
  Mask changed{.grid = reorient(mask.grid, change),
               .names = mask.names,
               .in_colour = mask.in_colour,
               .palette = mask.palette};
  for (const auto& [label, region] : mask.regions) {
    changed.regions[label] = reorient(region, mask.grid.shape, change);
  }
  return changed;
}

}  // namespace voxtally
