// Files that other programs wrote. The expected values are nibabel 5.4.2's and pyradiomics'.
#include <cmath>

#include "io/images/align.hpp"
#include "io/images/images.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/rle.hpp"
#include "support/real_data.hpp"

namespace voxtally {
namespace {

class RealFiles : public RealData {
 protected:
  Mask mask(const std::string& path) {
    const Source source = open_source(data_path(path));
    return read_mask(source, source.files[0], diagnostics_);
  }

  Diagnostics diagnostics_;
};

TEST_F(RealFiles, NiftiVolumesReadAsNibabelReadsThem) {
  struct Expected {
    const char* name;
    const char* shape;
    Affine affine;
    int undefined;
    /// Of each value times its index in the file modulo 97.
    double weighted_sum;
  };
  const Source source = open_source(data_path("nifti-samples"));
  for (const Expected& expected : std::initializer_list<Expected>{
           {"anatomical.nii",
            "33×41×25",
            {{{-2, 0, 0, 32}, {0, 2, 0, -40}, {0, 0, 2, -16}}},
            0,
            13624685406},
           {"resampled_anat_moved.nii",
            "17×21×3",
            {{{-4, 0, 0, 32}, {0, 4, 0, -40}, {0, 0, 8, 0}}},
            153,
            380826835.57003784},
           {"standard.nii.gz", "4×5×7", {{{1, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 2, 0}}}, 0, 301920}}) {
    const Intensities scan = read_intensities(source, *source.find(expected.name), diagnostics_);
    int undefined = 0;
    double sum = 0;
    for (std::size_t index = 0; index < scan.values.size(); ++index) {
      const double value = scan.values[index];
      undefined += std::isnan(value);
      sum += std::isnan(value) ? 0 : value * (index % 97);
    }
    EXPECT_EQ(describe_shape(scan.grid), expected.shape);
    EXPECT_EQ(scan.grid.affine, expected.affine);
    EXPECT_EQ(undefined, expected.undefined);
    EXPECT_DOUBLE_EQ(sum, expected.weighted_sum);
  }
}

TEST_F(RealFiles, OtherNiftiFilesAreRefusedForAStatedReason) {
  for (const auto& [name, reason] : {std::pair{"example4d.nii.gz", "128×96×24×2"},
                                     {"example_nifti2.nii.gz", "32×20×12×2"},
                                     {"functional.nii", "17×21×3×20"},
                                     {"row_major.dconn.nii", "6 dimensions"},
                                     {"nifti1.hdr", "only a header"}}) {
    Diagnostics refusal;
    ASSERT_FALSE(refusal.attempt([&] { mask(std::string("nifti-samples/") + name); }));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, reason, refusal.problems()[0].message);
  }
}

TEST_F(RealFiles, NrrdTumoursHaveTheirPublishedSizes) {
  for (const auto& [name, voxels] : {std::pair{"brain1", 4137U},
                                     {"brain2", 453U},
                                     {"breast1", 143U},
                                     {"lung1", 837U},
                                     {"lung2", 24644U}}) {
    EXPECT_EQ(voxel_count(foreground(mask(std::string("nrrd/") + name + "_label.nrrd"))), voxels);
  }
  EXPECT_TRUE(diagnostics_.problems().empty());
}

TEST_F(RealFiles, KitsPredictionsWithOnlyAQformLieOnTheirReferences) {
  for (const auto& [name, kidney, tumour] :
       {std::tuple{"case_00015.nii.gz", 271289U, 11562U}, {"case_00037.nii.gz", 137544U, 96532U}}) {
    const Mask prediction = mask(std::string("kits/prediction/") + name);
    const Grid onto = mask(std::string("kits/reference/") + name).grid;
    EXPECT_EQ(alignment(prediction.grid, onto, name), Alignment{});
    EXPECT_EQ(voxel_count(prediction.regions.at(1)), kidney);
    EXPECT_EQ(voxel_count(prediction.regions.at(2)), tumour);
  }
}

TEST_F(RealFiles, AllOfSiimDecodes) {
  const CsvTable table(open_source(data_path("siim")).files.at(0));
  ASSERT_EQ(table.row_count(), 12954U);
  const std::size_t column = table.require("EncodedPixels");
  std::uint64_t pixels = 0;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    pixels += voxel_count(decode_rle(table.cell(row, column), {1024, 1024, RleDialect::kRelative}));
  }
  // The sum of every second number in the file, by pandas.
  EXPECT_EQ(pixels, 39729957U);
}

}  // namespace
}  // namespace voxtally
