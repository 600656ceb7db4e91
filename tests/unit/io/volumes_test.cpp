// NIfTI, NRRD and MetaImage headers, written out from their specifications.
#include <cmath>

#include "files.hpp"

namespace voxtally {
namespace {

using Labels = std::vector<Label>;
using Spacing = std::array<double, 3>;
using H = NiftiHeader;

const std::string kVoxels("\0\1\1\2\0\3", 6);
const Labels kLabels{0, 1, 1, 2, 0, 3};

Mask nifti(const H& header, const std::string& voxels = kVoxels) {
  return mask_in("a.nii", header.bytes + voxels);
}

std::string warnings(const std::string& name, const std::string& bytes) {
  Diagnostics diagnostics;
  read_mask({}, file_of(name, bytes), diagnostics);
  std::string codes;
  for (const Problem& problem : diagnostics.problems()) codes += problem.code;
  return codes;
}

Mask first_mask(std::vector<std::pair<std::string, std::string>> files) {
  const std::string path = files[0].first;
  const Source source = memory_source("", std::move(files)).at(path);
  Diagnostics ignored;
  EXPECT_EQ(image_stem(path), "a");
  const Mask mask = read_mask(source, source.files[0], ignored);
  EXPECT_NE(detached_data(source, source.files[0]), nullptr);
  return mask;
}

TEST(ImageStem, DropsFoldersAndExtensionsInAnyCase) {
  EXPECT_EQ(image_stem("x/Case.1.NII.GZ"), "Case.1");
  EXPECT_EQ(image_stem("a.seg.nrrd"), "a");
  EXPECT_EQ(image_stem("dataset.json"), std::nullopt);
  EXPECT_EQ(image_stem("a.raw"), std::nullopt);
}

TEST(Nifti, KnowsGzipByItsBytes) {
  const std::string file = H({3, 2, 1}).bytes + kVoxels;
  EXPECT_EQ(dense(mask_in("a.nii", deflated(file))), kLabels);
  EXPECT_EQ(dense(mask_in("a.nii.gz", file)), kLabels);
  EXPECT_REFUSAL(mask_in("a.nii.gz", deflated(deflated(file))), "gzipped twice");
}

TEST(Nifti, DeclaresItsDimensions) {
  EXPECT_EQ(nifti(H({3, 2})).grid.dimensions, 2);
  EXPECT_EQ(nifti(H({3, 2, 1})).grid.dimensions, 3);
  EXPECT_EQ(dense(nifti(H({3, 1, 2, 1, 1}))), kLabels);
  EXPECT_REFUSAL(nifti(H({3, 1, 1, 2})), "4 dimensions, 3×1×1×2");
  EXPECT_REFUSAL(nifti(H({3, 0, 2})), "invalid-header");
  EXPECT_REFUSAL(nifti(H({3, 2}, 128)), "colours");
  EXPECT_REFUSAL(nifti(H({3, 2}, 32)), "datatype 32");
}

TEST(Nifti, VoxelsNeverStartInsideTheHeader) {
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kVoxOffset, {0}))), kLabels);
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kVoxOffset, {-1e30}))), kLabels);
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kVoxOffset, {355}), "ext" + kVoxels)), kLabels);
}

TEST(Nifti, ScalesThenRounds) {
  // As nibabel stores the floats 0, 1, 2, 3 and 7 in uint8.
  const H scaled = H({5, 1}).set<float>(H::kScaling, {7.0F / 255, 0});
  EXPECT_EQ(dense(nifti(scaled, bytes_of<std::uint8_t>({0, 36, 73, 109, 255}))),
            (Labels{0, 1, 2, 3, 7}));
  EXPECT_REFUSAL(nifti(scaled, bytes_of<std::uint8_t>({0, 36, 18, 0, 0})), "Voxel (2, 0, 0)");
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kScaling, {2, -2}))), (Labels{-2, 0, 0, 2, -2, 4}));
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kScaling, {0, 5}))), kLabels);
  EXPECT_EQ(dense(nifti(H({3, 2}).set<float>(H::kScaling, {NAN, NAN}))), kLabels);
}

TEST(Nifti, FloatsMustBeLabels) {
  const H header({2, 1}, 16);
  EXPECT_EQ(dense(nifti(header, bytes_of<float>({-0.0F, 0.9995F}))), (Labels{0, 1}));
  for (const float value : {0.998F, 0.5F, NAN, INFINITY, 1e30F}) {
    EXPECT_REFUSAL(nifti(header, bytes_of<float>({0, value})), "not-a-label-map") << value;
  }
}

TEST(Nifti, OtherUnitsGiveTheVerySpacingOfMillimetres) {
  for (const auto& [unit, size] : {std::pair{1, 0.0008F}, {2, 0.8F}, {3, 800.0F}}) {
    H header({3, 2, 1});
    header.set<std::uint8_t>(H::kUnits, {static_cast<std::uint8_t>(unit | 8)});
    header.set<float>(H::kPixdim, {1, size, size, size});
    header.set<float>(H::kSform, {size, 0, 0, size, 0, size, 0, 0, 0, 0, size, 0});
    const Grid grid = nifti(header).grid;
    EXPECT_EQ(grid.spacing_mm, (Spacing{0.8F, 0.8F, 0.8F}));
    EXPECT_EQ((*grid.affine)[0][3], 0.8F);
  }
}

TEST(Nifti, AQformThatDisagreesIsTheRival) {
  H header = H({3, 2, 1}).set<std::int16_t>(H::kFormCodes, {1, 1});
  EXPECT_FALSE(nifti(header).grid.rival);
  const Grid flipped = nifti(header.set<float>(H::kSform, {-1})).grid;
  EXPECT_EQ((*flipped.affine)[0][0], -1);
  EXPECT_EQ((*by_form(flipped, Form::kQform).affine)[0][0], 1);
  EXPECT_FALSE(flipped.is_spacing_disputed());
  EXPECT_TRUE(nifti(header.set<float>(H::kSform, {2.5})).grid.is_spacing_disputed());

  const Grid unset_pixdim = nifti(H({3, 2, 1}).set<float>(H::kSform, {2.5})).grid;
  EXPECT_EQ(unset_pixdim.spacing_mm, (Spacing{2.5, 1, 1}));
  EXPECT_FALSE(unset_pixdim.rival);
}

TEST(Nifti, AHalfTurnInTheQformIgnoresRoundOff) {
  H header = H({3, 2, 1}).set<std::int16_t>(H::kFormCodes, {1, 0});
  header.set<float>(H::kPixdim, {-1, 2, 3, 4});
  header.set<float>(H::kQuaternion, {0.70710677F, 0, -0.70710677F, 5, 6, 7});
  const Affine expected{{{0, 0, 4, 5}, {0, -3, 0, 6}, {-2, 0, 0, 7}}};
  const Affine found = *nifti(header).grid.affine;
  for (int index = 0; index < 12; ++index) {
    EXPECT_NEAR(found[index / 4][index % 4], expected[index / 4][index % 4], 1e-12);
  }
}

TEST(Nifti, DoubtfulGeometryIsNeverSilent) {
  H unplaced = H({3, 2, 1}).set<std::int16_t>(H::kFormCodes, {0, 0});
  EXPECT_EQ(warnings("a.nii", unplaced.bytes + kVoxels), "no-orientation");
  EXPECT_REFUSAL(nifti(unplaced.set<float>(H::kPixdim, {1, 0})), "spacing of 0 mm");
  EXPECT_REFUSAL(nifti(H({3, 2, 1}).set<float>(H::kSform, {1, 0, 0, NAN})), "invalid-geometry");
  const H tilted = H({3, 2, 1}).set<float>(H::kSform + 16, {0, 1, 0.28F, 0, 0, 0, 0.96F});
  EXPECT_TRUE(nifti(tilted).grid.is_sheared());
  EXPECT_NEAR(nifti(tilted).grid.voxel_volume_mm3(), 0.96, 1e-6);
}

TEST(Nifti, MissingVoxelsAreAnErrorAndSurplusOnesNeverSilent) {
  EXPECT_REFUSAL(nifti(H({3, 2, 2})), "ends after 6 of its 3×2×2 voxels");
  EXPECT_REFUSAL(mask_in("a.nii", H({3, 2}).bytes.substr(0, 200)), "truncated-file");
  EXPECT_REFUSAL(mask_in("a.nii", ""), "empty");
  EXPECT_EQ(warnings("a.nii", H({3, 2}).bytes + kVoxels + "extra"), "surplus-data");
  EXPECT_REFUSAL(nifti(H({3, 2}), kVoxels + "row"), "surplus-data");
  EXPECT_REFUSAL(nifti(H({3, 1})), "surplus-data");
  std::string packed = deflated(H({3, 2}).bytes + kVoxels);
  packed[packed.size() - 5] ^= 1;
  EXPECT_REFUSAL(mask_in("a.nii.gz", packed), "checksum is wrong");
}

TEST(Nifti, ReadsAPair) {
  const H header = H({3, 2}).set<char>(H::kMagic, {'n', 'i'}).set<float>(H::kVoxOffset, {0});
  EXPECT_EQ(dense(first_mask({{"x/a.hdr", header.bytes}, {"x/a.img", kVoxels}})), kLabels);
  EXPECT_REFUSAL(mask_in("a.hdr", header.bytes), "missing-data-file");
  EXPECT_REFUSAL(nifti(H({3, 2}).set<char>(H::kMagic, {0})), "Analyze");
}

TEST(Limits, AreCheckedBeforeAnythingIsAllocated) {
  EXPECT_REFUSAL(nifti(H({30000, 30000, 30000})), "limit of 4,000,000,000 voxels");
  EXPECT_REFUSAL(nifti(H({1, 30000, 30000})), "rows of voxels");
  EXPECT_REFUSAL(nifti(H({3, 2}).set<float>(H::kVoxOffset, {1e20F})), "bytes before the voxels");
  EXPECT_REFUSAL(nifti(H({3, 2}), std::string(1'000'007, '\0')), "bytes after the voxels");
  std::vector<std::int32_t> different(65'536);
  for (std::size_t index = 0; index < different.size(); ++index) different[index] = index + 1;
  EXPECT_REFUSAL(nifti(H({256, 256}, 8), bytes_of(different)), "different labels");
}

// As floats it has 2.1 GB, which no buffer in WebAssembly could hold.
TEST(Limits, AWholeBodyScanWith117ClassesIsRead) {
  const std::string empty_rows = deflated(std::string(511 * 512 * sizeof(float), '\0'));
  std::vector<float> row(512);
  for (int x = 0; x < 4 * 117; ++x) row[x] = static_cast<float>(1 + (x >> 2));
  const std::string slice = deflated(bytes_of(row)) + empty_rows;
  std::string file = deflated(H({512, 512, 2000}, 16).bytes);
  for (int z = 0; z < 2000; ++z) file += slice;
  const Mask mask = mask_in("a.nii.gz", file);
  ASSERT_EQ(mask.regions.size(), 117U);
  EXPECT_EQ(voxel_count(mask.regions.at(117)), 8000U);
  EXPECT_EQ(mask.regions.at(117).back(), (voxtally::Run{1999 * 512, 464, 468}));
}

const std::string kNrrd = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 3 2 1\n";

Mask nrrd(const std::string& fields, const std::string& voxels = kVoxels) {
  return mask_in("a.nrrd", fields + "\n" + voxels);
}

TEST(Nrrd, ReadsEachEncoding) {
  EXPECT_EQ(dense(nrrd(kNrrd + "encoding: RAW\r\n# a: b\nkey:=a: b\n\r")), kLabels);
  EXPECT_EQ(dense(nrrd(kNrrd + "encoding: gz\n", deflated(kVoxels))), kLabels);
  EXPECT_EQ(dense(nrrd(kNrrd + "encoding: ascii\n", "0 1 1\n2 0 3\n")), kLabels);
  EXPECT_REFUSAL(nrrd(kNrrd + "encoding: bzip2\n"), "\"bzip2\"");
  EXPECT_REFUSAL(nrrd(kNrrd), "no \"encoding\"");
  EXPECT_REFUSAL(nrrd("NRRD0006\n"), "newer version");
}

TEST(Nrrd, WideVoxelsNeedAByteOrder) {
  const std::string fields =
      "NRRD0001\ntype: signed short\ndimension: 2\nsizes: 2 1\nencoding: raw\n";
  const std::string voxels = bytes_of<std::int16_t>({-2, 300}, true);
  EXPECT_EQ(dense(nrrd(fields + "endian: big\n", voxels)), (Labels{-2, 300}));
  EXPECT_REFUSAL(nrrd(fields, voxels), "no \"endian\"");
}

TEST(Nrrd, SkipsLinesBeforeInflatingAndBytesAfter) {
  EXPECT_EQ(dense(nrrd(kNrrd + "encoding: gzip\nlineskip: 1\nbyte skip: 2\n",
                       "line\n" + deflated("xx" + kVoxels))),
            kLabels);
  EXPECT_EQ(dense(nrrd(kNrrd + "encoding: raw\nbyte skip: -1\n", "junk" + kVoxels)), kLabels);
  EXPECT_REFUSAL(nrrd(kNrrd + "encoding: raw\nbyte skip: -1\n", "abc"), "truncated-file");
}

TEST(Nrrd, EachSpaceAndUnitBecomesRasMillimetres) {
  const std::string placed =
      kNrrd +
      "encoding: raw\nspace directions: (0,2,0) (3, 0, 0) (0,0,3.9999999999999991)\n"
      "space origin: (5,6,7)\n";
  const Grid lps = nrrd(placed + "space: left-posterior-superior\n").grid;
  EXPECT_EQ(lps.spacing_mm, (Spacing{2, 3, 4}));
  EXPECT_EQ((*lps.affine)[0], (std::array<double, 4>{0, -3, 0, -5}));
  EXPECT_EQ((*lps.affine)[1], (std::array<double, 4>{-2, 0, 0, -6}));
  const Grid las = nrrd(placed + "space: LAS\nspace units: \"cm\" \"cm\" \"cm\"\n").grid;
  EXPECT_EQ((*las.affine)[0], (std::array<double, 4>{0, -30, 0, -50}));
  EXPECT_EQ((*las.affine)[1], (std::array<double, 4>{20, 0, 0, 60}));
  EXPECT_REFUSAL(nrrd(placed + "space: RAS\nspace units: \"in\" \"in\" \"in\"\n"), "space units");
  EXPECT_EQ(nrrd(kNrrd + "encoding: raw\nspacings: 2 3 nan\n").grid.spacing_mm, (Spacing{2, 3, 1}));
}

TEST(Nrrd, SlicersLayersAreReadOnlyIfThereIsOne) {
  const std::string fields =
      "NRRD0004\ntype: uchar\ndimension: 4\nspace: LPS\nencoding: raw\n"
      "space directions: none (1,0,0) (0,1,0) (0,0,1)\nkinds: list domain domain domain\n";
  EXPECT_EQ(describe_shape(nrrd(fields + "sizes: 1 3 2 1\n").grid), "3×2×1");
  EXPECT_REFUSAL(nrrd(fields + "sizes: 2 3 1 1\n"), "2 layers");
}

TEST(Nrrd, DetachedDataMustLieBesideItsHeader) {
  const std::string fields = kNrrd + "encoding: raw\ndata file: ";
  EXPECT_EQ(dense(first_mask({{"x/a.nhdr", fields + "./a.raw"}, {"x/a.raw", kVoxels}})), kLabels);
  for (const char* const path : {"../reference/a.raw", "/a.raw", "C:\\a.raw"}) {
    EXPECT_REFUSAL(mask_in("a.nhdr", fields + path), "unsafe-path");
  }
  EXPECT_REFUSAL(mask_in("a.nhdr", fields + "LIST\na\nb\n"), "several files");
}

const std::string kMeta =
    "ObjectType = Image\nNDims = 3\nDimSize = 3 2 1\nElementType = MET_UCHAR\n";

Mask meta(const std::string& fields, const std::string& voxels = kVoxels) {
  return mask_in("a.mha", fields + "ElementDataFile = LOCAL\n" + voxels);
}

TEST(MetaImage, ReadsEachEncoding) {
  EXPECT_EQ(dense(meta(kMeta)), kLabels);
  EXPECT_EQ(dense(meta(kMeta + "CompressedData = True\r\n", deflated(kVoxels, kZlib))), kLabels);
  EXPECT_EQ(dense(meta(kMeta + "BinaryData = False\n", "0 1 1 2 0 3")), kLabels);
  EXPECT_EQ(
      dense(meta("NDims = 2\nDimSize = 2 1\nElementType = MET_LONG\nElementByteOrderMSB = True\n",
                 bytes_of<std::int32_t>({-2, 300}, true))),
      (Labels{-2, 300}));
  EXPECT_EQ(dense(first_mask({{"a.mhd", kMeta + "HeaderSize = 2\nElementDataFile = a.raw\n"},
                              {"a.raw", "xx" + kVoxels}})),
            kLabels);
  EXPECT_REFUSAL(meta(kMeta + "ElementNumberOfChannels = 3\n"), "3 channels");
  EXPECT_REFUSAL(meta(kMeta + "DimSize = 2 3 1\n"), "twice");
}

TEST(MetaImage, FieldsMayRunOverLines) {
  const std::string comments =
      "0020|4000 = Two lines\r\nand a third\nPosition: supine\n\n12\nnote = a\nnote = b\n";
  const Mask mask = meta(kMeta + comments + "ElementSpacing = 2\n 3\n4\n" + comments);
  EXPECT_EQ(dense(mask), kLabels);
  EXPECT_EQ(mask.grid.spacing_mm, (Spacing{2, 3, 4}));
  EXPECT_FALSE(meta(kMeta).grid.has_spacing);
  EXPECT_REFUSAL(meta("Some text\n"), "no MetaImage field");
}

TEST(MetaImage, EachRowOfItsMatrixIsAnAxis) {
  const Grid grid = meta(kMeta +
                         "TransformMatrix = 0 1 0 0 0 1 1 0 0\nOffset = 5 6 7\n"
                         "ElementSize = 9 9 9\nElementSpacing = 2 3 4\n")
                        .grid;
  EXPECT_EQ(grid.spacing_mm, (Spacing{2, 3, 4}));
  EXPECT_EQ(grid.affine, (Affine{{{0, 0, -4, -5}, {-2, 0, 0, -6}, {0, 3, 0, 7}}}));
}

}  // namespace
}  // namespace voxtally
