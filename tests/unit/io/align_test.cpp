#include "io/images/align.hpp"

#include <cmath>
#include <random>

#include "files.hpp"

namespace voxtally {
namespace {

using Shape = std::array<std::uint32_t, 3>;

const Grid kGrid{.shape = {4, 5, 6},
                 .spacing_mm = {1, 2, 3},
                 .affine = Affine{{{1, 0, 0, 10}, {0, 2, 0, 20}, {0, 0, 3, 30}}}};

std::vector<AxisChange> all_changes() {
  std::vector<AxisChange> changes;
  std::array from{0, 1, 2};
  do {
    for (int bits = 0; bits < 8; ++bits) {
      changes.push_back({from, {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}});
    }
  } while (std::next_permutation(from.begin(), from.end()));
  return changes;
}

std::string random_voxels(unsigned labels) {
  std::mt19937 random(labels);
  std::string voxels(kGrid.voxel_count(), '\0');
  for (char& voxel : voxels) voxel = static_cast<char>(random() % labels);
  return voxels;
}

std::string reoriented(const std::string& voxels, const Shape& shape, const AxisChange& change) {
  const Shape strides{1, shape[0], shape[0] * shape[1]};
  std::string moved;
  for (std::size_t voxel = 0; voxel < voxels.size(); ++voxel) {
    std::size_t rest = voxel;
    std::size_t source = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t size = shape[change.from[axis]];
      source += strides[change.from[axis]] *
                (change.flipped[axis] ? size - 1 - rest % size : rest % size);
      rest /= size;
    }
    moved += voxels[source];
  }
  return moved;
}

std::string nifti_on(const Grid& grid, const std::string& voxels) {
  std::vector<float> sform;
  for (const auto& row : *grid.affine) sform.insert(sform.end(), row.begin(), row.end());
  NiftiHeader header({grid.shape.begin(), grid.shape.end()});
  return header.set(NiftiHeader::kSform, sform).bytes + voxels;
}

Grid with_affine_entry(int row, int column, double value) {
  Grid grid = kGrid;
  (*grid.affine)[row][column] = value;
  return grid;
}

TEST(Align, AllAxisOrdersAndFlipsAgreeWithAPlainLoopAndAreUndone) {
  const std::string voxels = random_voxels(3);
  const Mask mask = mask_in("a.nii", nifti_on(kGrid, voxels));
  for (const AxisChange& change : all_changes()) {
    const Mask turned = reorient(mask, change);
    const std::string expected = nifti_on(turned.grid, reoriented(voxels, kGrid.shape, change));
    EXPECT_EQ(turned.regions, mask_in("a.nii", expected).regions);
    EXPECT_EQ(align(turned, kGrid, "a").regions, mask.regions);
  }
}

TEST(Align, ConfidenceMapsKeepThePeakOfEachRun) {
  const std::string voxels = random_voxels(9);
  ConfidenceMap expected;
  for (std::uint32_t voxel = 0; voxel < voxels.size(); ++voxel) {
    if (voxels[voxel] <= 2) continue;
    append_run(expected.region, {voxel / 4, voxel % 4, voxel % 4 + 1});
    expected.peaks.resize(expected.region.size());
    expected.peaks.back() = std::max<double>(expected.peaks.back(), voxels[voxel]);
  }
  Diagnostics ignored;
  for (const AxisChange& change : all_changes()) {
    const File file = file_of(
        "a.nii", nifti_on(reorient(kGrid, change), reoriented(voxels, kGrid.shape, change)));
    const ConfidenceMap map = read_confidence_map({}, file, kGrid, 2, ignored);
    EXPECT_EQ(map.region, expected.region);
    EXPECT_EQ(map.peaks, expected.peaks);
  }
  const File undefined = file_of("a.nii", NiftiHeader({1, 1}, 16).bytes + bytes_of<float>({NAN}));
  EXPECT_REFUSAL(read_confidence_map({}, undefined, pixel_grid(1, 1, false), 0, ignored), "NaN");
}

TEST(Align, CornersMayDifferByATenthOfAVoxel) {
  EXPECT_EQ(align({with_affine_entry(2, 3, 30.0001)}, kGrid, "a").grid, kGrid);
  EXPECT_EQ(align({with_affine_entry(2, 3, 30.29)}, kGrid, "a").grid, kGrid);
  EXPECT_REFUSAL(align({with_affine_entry(2, 3, 30.31)}, kGrid, "a"), "grid-mismatch");
  EXPECT_REFUSAL(align({with_affine_entry(2, 3, 33)}, kGrid, "a"), "up to 1 voxels apart");
  EXPECT_REFUSAL(align({with_affine_entry(2, 2, 3.1)}, kGrid, "a"), "grid-mismatch");
  EXPECT_REFUSAL(align({with_affine_entry(0, 0, -1)}, kGrid, "a"), "flipped");
}

TEST(Align, NamesTheLikelyMistakeBehindAnotherShape) {
  Grid grid = kGrid;
  grid.shape = {6, 5, 4};
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "6×5×4 voxels of 1×2×3 mm (RAS, origin 10, 20, 30)");
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "reference is 4×5×6");
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "transposed");
  grid.shape = {4, 5, 3};
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "cropped");
  grid.spacing_mm[2] = (*grid.affine)[2][2] = 6;
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "same space at another resolution");
}

TEST(Align, WithoutAnAffineOnlySpacingCanDiffer) {
  Grid grid = kGrid;
  grid.affine.reset();
  EXPECT_EQ(align({grid}, kGrid, "a").grid, kGrid);
  grid.spacing_mm = {1, 1, 1};
  EXPECT_REFUSAL(align({grid}, kGrid, "a"), "no orientation");
}

TEST(Align, TurnsColumnsOfPixelsIntoRows) {
  const Mask columns{pixel_grid(2, 3, true), {{1, {{1, 0, 1}, {2, 0, 2}}}}};
  EXPECT_EQ(dense(align(columns, pixel_grid(2, 3, false), "a")),
            (std::vector<Label>{0, 1, 1, 0, 0, 1}));
  EXPECT_REFUSAL(align(columns, pixel_grid(3, 2, false), "a"), "2 pixels high and 3 wide");
}

TEST(Flatten, DropsWhicheverAxisHasOneVoxel) {
  for (const Shape& shape : {Shape{3, 2, 1}, Shape{3, 1, 2}, Shape{1, 3, 2}}) {
    Grid grid = kGrid;
    grid.shape = shape;
    const Mask flat = flatten(mask_in("a.nii", nifti_on(grid, "\1\1\2\3\3\3")), "a");
    EXPECT_EQ(describe_shape(flat.grid), "3×2");
    EXPECT_EQ(dense(flat), (std::vector<Label>{1, 1, 2, 3, 3, 3}));
  }
  EXPECT_REFUSAL(flatten({kGrid}, "a"), "not-2d");
}

}  // namespace
}  // namespace voxtally
