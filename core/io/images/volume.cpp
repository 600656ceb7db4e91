#include "io/images/volume.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/bytes.hpp"
#include "io/files/limits.hpp"
#include "io/files/paths.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

double dot(const Affine& affine, int left, int right) {
  return affine[0][left] * affine[0][right] + affine[1][left] * affine[1][right] +
         affine[2][left] * affine[2][right];
}

// IEEE 754's binary16.
double half_value(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

double unscaled_value(const VoxelType& type, std::uint64_t stored) {
  const unsigned spare_bits = 64 - 8 * type.width;
  if (type.big_endian) stored = load<std::uint64_t>(&stored, true) >> spare_bits;
  if (type.kind == NumberKind::kUnsigned) return static_cast<double>(stored);
  if (type.kind == NumberKind::kSigned) {
    return static_cast<double>(static_cast<std::int64_t>(stored << spare_bits) >> spare_bits);
  }
  if (type.width == 2) return half_value(stored);
  return type.width == 4 ? load<float>(&stored) : load<double>(&stored);
}

[[noreturn]] void fail_geometry(const std::string& file_name, std::string message) {
  fail({.code = "invalid-geometry",
        .file = file_name,
        .message = std::move(message),
        .remedy = "Save the image with the header of the scan that it was made from."});
}

}  // namespace

double VoxelType::value(std::uint64_t stored) const {
  return unscaled_value(*this, stored) * slope + intercept;
}

Grid grid_of_sizes(std::span<const std::int64_t> sizes, const std::string& file_name) {
  std::vector<std::string> printed;
  for (const std::int64_t size : sizes) printed.push_back(std::to_string(size));
  if (sizes.size() < 2 || std::ranges::min(sizes) < 1) {
    fail_header(file_name, formatted("The image's size is \"{}\", not that of a 2D or 3D image.",
                                     join(printed, "×")));
  }
  Grid grid{.dimensions = sizes.size() == 2 ? 2 : 3};
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (axis < 3) {
      enforce(kAxisLimit, sizes[axis], file_name);
      grid.shape[axis] = static_cast<std::uint32_t>(sizes[axis]);
    } else if (sizes[axis] > 1) {
      fail_channels(file_name, formatted("{} dimensions, {}", sizes.size(), join(printed, "×")));
    }
  }
  enforce(kVoxelLimit, grid.voxel_count(), file_name);
  enforce(kVoxelRowLimit, grid.voxel_count() / std::ranges::min(grid.shape), file_name);
  return grid;
}

std::array<double, 3> spacing_of(const Affine& affine) {
  std::array<double, 3> spacing_mm{};
  for (int axis = 0; axis < 3; ++axis) {
    // Round-off must not turn 2 mm into a little more, or distances at a tolerance would fail it.
    const double length = std::sqrt(dot(affine, axis, axis));
    const double single = length < 1e30 ? static_cast<float>(length) : length;
    spacing_mm[axis] = std::abs(single - length) < 1e-12 * length ? single : length;
  }
  return spacing_mm;
}

void complete_plane(Affine& affine) {
  for (int row = 0; row < 3; ++row) {
    const auto& next = affine[(row + 1) % 3];
    const auto& last = affine[(row + 2) % 3];
    affine[row][2] = next[0] * last[1] - last[0] * next[1];
  }
  const double length = std::sqrt(dot(affine, 2, 2));
  for (auto& row : affine) row[2] /= length;
}

void check_geometry(const Grid& grid, const std::string& file_name, Diagnostics& diagnostics) {
  for (const double spacing_mm : grid.spacing_mm) {
    if (spacing_mm >= 1e-6 && spacing_mm <= 1e6) continue;
    fail_geometry(file_name,
                  formatted("The header gives a voxel spacing of {:.6g} mm.", spacing_mm));
  }
  if (!grid.affine) {
    diagnostics.note({.code = "no-orientation",
                      .file = file_name,
                      .message = "Its header gives no orientation, so its voxels are compared in "
                                 "the order in which they are stored."});
    return;
  }
  const Affine& affine = *grid.affine;
  const auto lengths = spacing_of(affine);
  const auto cosine = [&](int left, int right) {
    return dot(affine, left, right) / (lengths[left] * lengths[right]);
  };
  const double xy = cosine(0, 1);
  const double xz = cosine(0, 2);
  const double yz = cosine(1, 2);
  const double squared_volume = 1 + 2 * xy * xz * yz - xy * xy - xz * xz - yz * yz;
  if (!(squared_volume > 1e-6) || !std::isfinite(affine[0][3] + affine[1][3] + affine[2][3])) {
    fail_geometry(file_name, "The affine is not finite, or its axes lie in one plane.");
  }
}

const File& find_data_file(const Source& source, const File& header, std::string_view name) {
  const auto relative = confined_path(name);
  if (!relative) {
    fail({.code = "unsafe-path",
          .file = header.name,
          .message = formatted("Its data file {} lies outside its folder.", excerpt(name)),
          .remedy = "Save the image as one file: .nii.gz, .nrrd or .mha."});
  }
  const std::string path = header.path.substr(0, header.path.rfind('/') + 1) + *relative;
  if (const File* const file = source.find(path)) return *file;
  const auto companion = std::ranges::find(source.companions, path, &File::path);
  if (companion != source.companions.end()) return *companion;
  fail({.code = "missing-data-file",
        .file = header.name,
        .message = formatted("This is only a header, and its data file {} is not among the input.",
                             excerpt(name)),
        .remedy = "Give the folder that holds both, or save the image as one file."});
}

void require_picture_type(const VoxelType& type, const std::string& file_name) {
  if (type.kind == NumberKind::kUnsigned && type.width <= 2) return;
  fail_unsupported(file_name,
                   "Its samples are floats, signed or wide, so no value is known to be white.",
                   "Scale the picture to unsigned integers of 8 or 16 bits.");
}

void fail_stack(const std::string& file_name) {
  fail_unsupported(file_name, "It is a stack, but one picture is expected.",
                   "Save each frame as its own file, in a folder for the video.");
}

void fail_header(const std::string& file_name, std::string message) {
  fail({.code = "invalid-header",
        .file = file_name,
        .message = std::move(message),
        .remedy = "Check that the extension matches the format, or save the image again."});
}

void fail_unsupported(const std::string& file_name, std::string message, std::string remedy) {
  fail({.code = "unsupported-image",
        .file = file_name,
        .message = std::move(message),
        .remedy = std::move(remedy)});
}

void fail_forms(const std::string& file_name, std::string message) {
  fail({.code = "conflicting-affines",
        .file = file_name,
        .message = std::move(message),
        .remedy = "Save the file with one affine in both.",
        .choices = {{"the sform is right", {{"nifti_form", "sform"}}},
                    {"the qform and pixdim are right", {{"nifti_form", "qform"}}}}});
}

void fail_channels(const std::string& file_name, std::string_view what) {
  fail_unsupported(file_name,
                   formatted("The image has {}, but one value a voxel is expected.", what),
                   "Save one label map (the argmax over channels), or one file a class.");
}

}  // namespace voxtally
