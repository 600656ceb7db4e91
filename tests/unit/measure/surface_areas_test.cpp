#include <gtest/gtest.h>

#include <cmath>

#include "measure/surface/areas.hpp"

namespace voxtally::surface {
namespace {

TEST(SurfelAreas, FlatPatchesHaveTheirGeometricAreas) {
  const Areas areas = surfel_areas({.spacing_mm = {2, 3, 5}});
  EXPECT_EQ(areas[0], 0);
  EXPECT_EQ(areas[255], 0);
  EXPECT_DOUBLE_EQ(areas[0b00001111], 2 * 3);
  EXPECT_DOUBLE_EQ(areas[0b00110011], 2 * 5);
  EXPECT_DOUBLE_EQ(areas[0b01010101], 3 * 5);
  EXPECT_DOUBLE_EQ(areas[0b00000011], 2 * std::hypot(1.5, 2.5));
}

TEST(SurfelAreas, OneVoxelIsAnOctahedron) {
  const Areas areas = surfel_areas({});
  double total = 0;
  for (int voxel = 0; voxel < 8; ++voxel) total += areas[1 << voxel];
  EXPECT_DOUBLE_EQ(total, std::sqrt(3.0));
}

TEST(SurfelAreas, AContourRunsAlongNeighboursAndCutsCorners) {
  const Areas lengths = surfel_areas({.spacing_mm = {3, 4, 1}, .dimensions = 2});
  EXPECT_EQ(lengths[0b0011], 3);
  EXPECT_EQ(lengths[0b0101], 4);
  EXPECT_EQ(lengths[0b0001], 2.5);
  EXPECT_EQ(lengths[0b0111], 2.5);
  EXPECT_EQ(lengths[0b1001], 5);
}

}  // namespace
}  // namespace voxtally::surface
