#include "image/grid.hpp"

#include <cmath>

#include "base/format.hpp"

namespace voxtally {

std::uint64_t Grid::voxel_count() const { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }

double Grid::voxel_volume_mm3() const {
  return spacing_mm[0] * spacing_mm[1] * (dimensions == 3 ? spacing_mm[2] : 1.0);
}

double Grid::diagonal_mm() const {
  double squared = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double extent_mm = shape[axis] * spacing_mm[axis];
    squared += extent_mm * extent_mm;
  }
  return std::sqrt(squared);
}

std::string describe_shape(const Grid& grid) {
  const std::string plane = formatted("{}×{}", grid.shape[0], grid.shape[1]);
  return grid.dimensions == 2 ? plane : formatted("{}×{}", plane, grid.shape[2]);
}

}  // namespace voxtally
