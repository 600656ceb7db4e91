#include "measure/surface_distance.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/shapes.hpp"

namespace voxtally {
namespace {

using enum SurfaceConvention;
using shapes::block;

SurfaceScores measure(const Grid& grid, const Region& reference, const Region& prediction,
                      SurfaceConvention convention, double tolerance_mm = 1) {
  return measure_surfaces(grid, reference, prediction, convention, tolerance_mm);
}

SurfaceScores cube_with_island(SurfaceConvention convention) {
  const Grid grid{.shape = {32, 16, 16}, .spacing_mm = {3, 1, 1}};
  const Region cube = block(grid, {2, 2, 2}, {10, 10, 10});
  return measure(grid, cube, unite(cube, block(grid, {24, 4, 4}, {27, 7, 7})), convention);
}

TEST(SurfaceDistance, SurfelsOfACubeWithAnIslandMatchSurfaceDistance) {
  const SurfaceScores scores = cube_with_island(kSurfel);
  EXPECT_EQ(scores.hd_mm, 51);
  EXPECT_EQ(scores.hd95_mm, 48);
  EXPECT_NEAR(scores.nsd, 0.9423, 5e-5);
  EXPECT_NEAR(scores.masd_mm, 5.0718 / 2, 5e-5);
  EXPECT_EQ(scores.worst_voxel[0], 26);
}

// The cube has 296 boundary voxels; the island has 9, 8 and 9 at 45, 48 and 51 mm.
TEST(SurfaceDistance, VoxelsOfACubeWithAnIslandMatchMonai) {
  const SurfaceScores scores = cube_with_island(kVoxel);
  EXPECT_EQ(scores.hd_mm, 51);
  EXPECT_NEAR(scores.hd95_mm, 47.85, 1e-9);
  EXPECT_DOUBLE_EQ(scores.nsd, 592.0 / 618);
  EXPECT_DOUBLE_EQ(scores.assd_mm, 26.0 * 48 / 618);
  EXPECT_DOUBLE_EQ(scores.masd_mm, 26.0 * 48 / 322 / 2);
}

TEST(SurfaceDistance, PoolingHidesTheIslandAsInMedPy) {
  EXPECT_EQ(cube_with_island(kPooled).hd95_mm, 0);
}

TEST(SurfaceDistance, AVolumeOfOneSliceHasATopAndABottom) {
  Grid grid{.shape = {24, 24, 1}};
  const Region first = block(grid, {2, 2, 0}, {18, 18, 1});
  const Region second = block(grid, {4, 4, 0}, {20, 20, 1});
  EXPECT_NEAR(measure(grid, first, second, kSurfel).nsd, 0.9148, 5e-5);
  EXPECT_DOUBLE_EQ(measure(grid, first, second, kVoxel).nsd, 0.875);
  grid.dimensions = 2;
  EXPECT_NEAR(measure(grid, first, second, kSurfel).nsd, 0.0955, 5e-5);
  EXPECT_DOUBLE_EQ(measure(grid, first, second, kVoxel).nsd, 0.1);
}

TEST(SurfaceDistance, EachAxisHasItsOwnSpacing) {
  const Grid grid{.shape = {40, 40, 40}, .spacing_mm = {2, 3, 5}};
  const Region origin = block(grid, {0, 0, 0}, {1, 1, 1});
  for (const int steps : {1, 7, 8, 39}) {
    for (int axis = 0; axis < 3; ++axis) {
      shapes::Index begin{0, 0, 0};
      begin[axis] = steps;
      const Region moved = block(grid, begin, {begin[0] + 1, begin[1] + 1, begin[2] + 1});
      EXPECT_EQ(measure(grid, origin, moved, kVoxel).assd_mm, steps * grid.spacing_mm[axis]);
    }
  }
}

TEST(SurfaceDistance, RoundingDoesNotPushADistancePastTheTolerance) {
  Grid grid{.shape = {8, 1, 1}, .spacing_mm = {0.8, 0.8, 0.8}};
  const Region first = block(grid, {0, 0, 0}, {1, 1, 1});
  const Region second = block(grid, {3, 0, 0}, {4, 1, 1});
  ASSERT_GT(3 * 0.8, 2.4);
  EXPECT_EQ(measure(grid, first, second, kVoxel, 2.4).nsd, 1);
  EXPECT_EQ(measure(grid, first, second, kSurfel, 2.4).nsd, 1);
  EXPECT_EQ(measure(grid, first, second, kVoxel, 2.399999).nsd, 0);
  grid.spacing_mm[0] = 0.8F;
  EXPECT_EQ(measure(grid, first, second, kVoxel, 2.4).nsd, 0);
}

TEST(SurfaceDistance, EqualRegionsArePerfectEvenAtToleranceZero) {
  const Grid grid{.shape = {70, 9, 3}};
  const Region all = block(grid, {0, 0, 0}, {70, 9, 3});
  for (const SurfaceConvention convention : {kSurfel, kVoxel, kPooled}) {
    const SurfaceScores scores = measure(grid, all, all, convention, 0);
    EXPECT_EQ(scores.nsd, 1);
    EXPECT_EQ(scores.hd_mm + scores.hd95_mm + scores.assd_mm + scores.masd_mm, 0);
  }
}

}  // namespace
}  // namespace voxtally
