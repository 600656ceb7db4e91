#include "image/grid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"

namespace voxtally {

std::uint64_t Grid::voxel_count() const { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }

double Grid::cosine(int left, int right) const {
  if (!affine || std::max(left, right) >= dimensions) return 0;
  const auto dot = [&](int first, int second) {
    double sum = 0;
    for (const auto& row : *affine) sum += row[first] * row[second];
    return sum;
  };
  return dot(left, right) / std::sqrt(dot(left, left) * dot(right, right));
}

bool Grid::is_sheared() const {
  // Scanners round their directions by about this much. It moves a distance by 0.1% at most.
  constexpr double kRoundOff = 1e-3;
  return std::max({std::abs(cosine(0, 1)), std::abs(cosine(0, 2)), std::abs(cosine(1, 2))}) >
         kRoundOff;
}

bool Grid::is_spacing_disputed() const {
  if (!rival || rival->overruled) return false;
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return shape[axis] > 1 && rival->spacing_mm[axis] != spacing_mm[axis];
  });
}

double Grid::voxel_volume_mm3() const {
  const double box = spacing_mm[0] * spacing_mm[1] * (dimensions == 3 ? spacing_mm[2] : 1.0);
  if (!is_sheared()) return box;
  const double xy = cosine(0, 1);
  const double xz = cosine(0, 2);
  const double yz = cosine(1, 2);
  return box * std::sqrt(1 + 2 * xy * xz * yz - xy * xy - xz * xz - yz * yz);
}

double Grid::diagonal_mm() const {
  double squared = 0;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double extent_mm = shape[axis] * spacing_mm[axis];
    squared += extent_mm * extent_mm;
  }
  return std::sqrt(squared);
}

Grid by_rival(Grid grid) {
  Rival& rival = *grid.rival;
  std::swap(*grid.affine, rival.affine);
  std::swap(grid.spacing_mm, rival.spacing_mm);
  rival.form = rival.form == Form::kSform ? Form::kQform : Form::kSform;
  return grid;
}

Grid by_form(Grid grid, Form form) {
  if (grid.has_spacing) grid.chosen_form = form;
  if (!grid.rival) return grid;
  grid.rival->overruled = true;
  return grid.rival->form == form ? by_rival(grid) : grid;
}

std::string describe_shape(const Grid& grid) {
  const std::string plane = formatted("{}×{}", grid.shape[0], grid.shape[1]);
  return grid.dimensions == 2 ? plane : formatted("{}×{}", plane, grid.shape[2]);
}

}  // namespace voxtally
