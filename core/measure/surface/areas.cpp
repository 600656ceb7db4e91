// Marching cubes (Lorensen and Cline, 1987) cuts off each edge-connected group of a block's voxels
// with one patch, taking the background's side where that has fewer voxels. Up to the cube's 48
// symmetries there are six such groups.
#include "measure/surface/areas.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace voxtally::surface {
namespace {

using Vector = std::array<double, 3>;
using AxisOrder = std::array<int, 3>;

struct Patch {
  unsigned code;
  /// The area vector of each flat piece in a unit cube, without signs. The pieces' corners are the
  /// midpoints of the edges that leave the group.
  std::vector<Vector> facets;
};

std::vector<Patch> base_patches() {
  return {
      {0b00000001, {{0.125, 0.125, 0.125}}},               // One voxel: a triangle.
      {0b00000011, {{0, 0.5, 0.5}}},                       // An edge: a rectangle.
      {0b00000111, {{0, 0, 0.5}, {0.375, 0.375, 0.375}}},  // An L: a triangle and a trapezium.
      {0b00001111, {{0, 0, 1}}},                           // A face: a square.
      {0b00010111, {{0.75, 0.75, 0.75}}},                  // A tripod: a hexagon.
      // A path along x, y and z: a parallelogram between half rectangles at its two ends.
      {0b10001011, {{0, 0.25, 0.25}, {0.5, 0.5, 0.5}, {0.25, 0.25, 0}}},
  };
}

unsigned transformed(unsigned code, const AxisOrder& order, unsigned flips) {
  unsigned result = 0;
  for (unsigned voxel = 0; voxel < 8; ++voxel) {
    unsigned moved = 0;
    for (int axis = 0; axis < 3; ++axis) moved |= (voxel >> order[axis] & 1) << axis;
    result |= (code >> voxel & 1) << (moved ^ flips);
  }
  return result;
}

// The voxels of `code` that edges connect to its first one.
unsigned first_group(unsigned code) {
  unsigned group = code & -code;
  for (int step = 0; step < 3; ++step) {
    const unsigned grown = group;
    for (unsigned axis = 0; axis < 3; ++axis) group |= transformed(grown, {0, 1, 2}, 1U << axis);
    group &= code;
  }
  return group;
}

std::array<std::vector<Vector>, 256> facets_by_code() {
  std::array<std::vector<Vector>, 256> by_group;
  for (const Patch& patch : base_patches()) {
    AxisOrder order{0, 1, 2};
    do {
      std::vector<Vector> facets = patch.facets;
      for (Vector& facet : facets) facet = {facet[order[0]], facet[order[1]], facet[order[2]]};
      for (unsigned flips = 0; flips < 8; ++flips) {
        by_group[transformed(patch.code, order, flips)] = facets;
      }
    } while (std::ranges::next_permutation(order).found);
  }
  std::array<std::vector<Vector>, 256> by_code;
  for (unsigned code = 0; code < 256; ++code) {
    for (unsigned rest = std::popcount(code) > 4 ? code ^ 255 : code; rest != 0;) {
      const unsigned group = first_group(rest);
      by_code[code].insert(by_code[code].end(), by_group[group].begin(), by_group[group].end());
      rest ^= group;
    }
  }
  return by_code;
}

Areas contour_lengths(double width, double height) {
  const double diagonal = std::sqrt(width * width + height * height);
  // One pixel or three cut a corner; two lie side by side or across a diagonal.
  std::array<double, 16> lengths{};
  lengths.fill(diagonal / 2);
  lengths[0b0000] = lengths[0b1111] = 0;
  lengths[0b0011] = lengths[0b1100] = width;
  lengths[0b0101] = lengths[0b1010] = height;
  lengths[0b0110] = lengths[0b1001] = diagonal;
  Areas by_code{};
  for (unsigned code = 0; code < 256; ++code) by_code[code] = lengths[code % 16];
  return by_code;
}

}  // namespace

Areas surfel_areas(const Grid& grid) {
  const auto [width, height, depth] = grid.spacing_mm;
  if (grid.dimensions == 2) return contour_lengths(width, height);
  static const auto facets = facets_by_code();
  Areas areas{};
  for (unsigned code = 0; code < 256; ++code) {
    for (const Vector& facet : facets[code]) {
      const double x = facet[0] * height * depth;
      const double y = facet[1] * width * depth;
      const double z = facet[2] * width * height;
      areas[code] += std::sqrt(x * x + y * y + z * z);
    }
  }
  return areas;
}

}  // namespace voxtally::surface
