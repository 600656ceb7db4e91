#include "io/images/dicom/frame_lattice.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "io/files/limits.hpp"
#include "io/images/array_axes.hpp"
#include "io/images/volume.hpp"

namespace voxtally::dicom {
namespace {

using Point = std::array<double, 3>;

// Positions are decimal strings, often of two places.
constexpr double kMostErrorVoxels = 0.05;
constexpr double kSamePlaneMm = 1e-3;

double along(const Point& point, const Point& direction) {
  return point[0] * direction[0] + point[1] * direction[1] + point[2] * direction[2];
}

[[noreturn]] void fail_lattice(const std::string& file_name, std::string_view what) {
  fail({.code = "invalid-geometry",
        .file = file_name,
        .message = formatted("The frames of the DICOM-SEG {}, so they form no grid.", what),
        .remedy = "Resample the segmentation to an even grid, and save it as NIfTI or NRRD."});
}

// A value that every frame must have alike, or that none has.
std::vector<double> common_value(const Item& data, std::size_t frames, Tag group, Tag tag,
                                 const std::string& file_name) {
  const std::vector<double> first = frame_group(data, 0, group).reals(tag);
  const auto is_near = [](double left, double right) { return std::abs(left - right) < 1e-4; };
  for (std::size_t frame = 1; frame < frames; ++frame) {
    if (!std::ranges::equal(first, frame_group(data, frame, group).reals(tag), is_near)) {
      fail_lattice(file_name, "differ in orientation or pixel spacing");
    }
  }
  return first;
}

// The distance between slices, given the heights of the frames above the lowest. The stated spacing
// may be absent or wrong, and the thickness need not be the spacing.
double slice_step(std::vector<double> heights, const Item& measures, const std::string& file_name) {
  std::ranges::sort(heights);
  const auto is_same = [](double low, double high) { return high - low < kSamePlaneMm; };
  heights.erase(std::unique(heights.begin(), heights.end(), is_same), heights.end());
  double least_gap = HUGE_VAL;
  for (std::size_t at = 1; at < heights.size(); ++at) {
    least_gap = std::min(least_gap, heights[at] - heights[at - 1]);
  }
  const auto stated = [&](Tag tag) {
    const std::vector<double> value = measures.reals(tag);
    return value.empty() ? 0 : std::abs(value.front());
  };
  const auto fits = [&](double step) {
    return step > 0 && least_gap > step / 2 && std::ranges::all_of(heights, [&](double height) {
             return std::abs(height / step - std::round(height / step)) <= kMostErrorVoxels;
           });
  };
  // Counting gap by gap keeps the rounding of one position from adding up over many slices.
  const auto refined = [&](double step) {
    double count = 0;
    for (std::size_t at = 1; step > 0 && at < heights.size(); ++at) {
      count += std::round((heights[at] - heights[at - 1]) / step);
    }
    return count > 0 && std::abs(heights.back() / count / step - 1) < 0.02 ? heights.back() / count
                                                                           : 0;
  };
  // One gap says little: it may lie between two lesions.
  const double thickness = stated(Tag::kSliceThickness);
  const bool has_gaps = heights.size() > 2;
  for (const double step : {stated(Tag::kSpacingBetweenSlices), has_gaps ? least_gap : thickness,
                            has_gaps ? thickness : least_gap}) {
    if (!std::isfinite(step)) continue;
    const double own = std::abs(step - thickness) < 1e-3 * thickness ? thickness : step;
    if (fits(own)) return own;
    if (fits(refined(step))) return refined(step);
  }
  fail_lattice(file_name, heights.size() > 1 ? "are unevenly spaced" : "have no thickness");
}

// The segmentation of a radiograph or a photograph has no place in the patient.
Grid unplaced_grid(const Grid& plane, const std::vector<double>& spacing_mm) {
  Grid grid = pixel_grid(plane.shape[1], plane.shape[0], false);
  if (spacing_mm.size() != 2) return grid;
  grid.is_array = grid.has_spacing = true;
  for (int axis = 0; axis < 2; ++axis) {
    (*grid.affine)[axis][axis] = grid.spacing_mm[axis] = spacing_mm[1 - axis];
  }
  return grid;
}

}  // namespace

const Item& frame_group(const Item& data, std::size_t frame, Tag group) {
  static const Item absent;
  const auto frames = data.items(Tag::kFrameGroups);
  const auto shared = data.items(Tag::kSharedGroups);
  if (frame < frames.size() && !frames[frame].items(group).empty()) {
    return frames[frame].items(group).front();
  }
  return shared.empty() || shared[0].items(group).empty() ? absent : shared[0].items(group).front();
}

Lattice frame_lattice(const Item& data, const std::string& file_name) {
  const std::size_t frames = data.items(Tag::kFrameGroups).size();
  const std::vector<double> count = data.reals(Tag::kFrameCount);
  if (frames == 0 || (count.empty() ? 1 : count[0]) != static_cast<double>(frames)) {
    fail_damaged(file_name, "it does not describe each of its frames");
  }
  std::vector<std::int64_t> sizes{data.number(Tag::kColumns).value_or(0),
                                  data.number(Tag::kRows).value_or(0)};
  const Grid plane = grid_of_sizes(sizes, file_name);
  enforce(kPixelLimit, plane.voxel_count(), file_name);
  const std::vector<double> spacing_mm =
      common_value(data, frames, Tag::kPixelMeasures, Tag::kPixelSpacing, file_name);
  const std::vector<double> cosines =
      common_value(data, frames, Tag::kPlaneOrientation, Tag::kOrientation, file_name);
  std::vector<Point> positions;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const std::vector<double> at =
        frame_group(data, frame, Tag::kPlanePosition).reals(Tag::kPosition);
    if (at.size() == 3) positions.push_back({at[0], at[1], at[2]});
  }
  if (positions.empty()) {
    return {unplaced_grid(plane, spacing_mm), std::vector<std::uint32_t>(frames)};
  }
  if (positions.size() < frames || cosines.size() != 6 || spacing_mm.size() != 2) {
    fail_lattice(file_name, "lack a position, an orientation or a pixel spacing");
  }

  Affine affine{};
  for (int row = 0; row < 3; ++row) {
    // The first spacing is that between rows.
    affine[row] = {cosines[row] * spacing_mm[1], cosines[3 + row] * spacing_mm[0], 0, 0};
  }
  complete_plane(affine);
  const Point normal{affine[0][2], affine[1][2], affine[2][2]};
  const auto height_of = [&](const Point& position) { return along(position, normal); };
  const auto [lowest, highest] = std::ranges::minmax(positions, {}, height_of);
  std::vector<double> heights;
  for (const Point& position : positions)
    heights.push_back(height_of(position) - height_of(lowest));
  if (!std::ranges::all_of(heights, [](double height) { return height < 1e9; })) {
    fail_lattice(file_name, "have no valid orientation");
  }
  const double step = slice_step(heights, frame_group(data, 0, Tag::kPixelMeasures), file_name);
  const double last = std::round(std::ranges::max(heights) / step);
  sizes.push_back(static_cast<std::int64_t>(std::min(last, 1e9)) + 1);

  Lattice lattice{.grid = grid_of_sizes(sizes, file_name)};
  for (const double height : heights) lattice.slices.push_back(std::llround(height / step));
  const auto fits = [&](const Point& stride) {
    const double most_mm = kMostErrorVoxels * std::min(spacing_mm[0], spacing_mm[1]);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      Point error{};
      for (int row = 0; row < 3; ++row) {
        error[row] = positions[frame][row] - lowest[row] - lattice.slices[frame] * stride[row];
      }
      const double off_plane = along(error, normal);
      if (along(error, error) - off_plane * off_plane > most_mm * most_mm) return false;
    }
    return true;
  };
  Point stride{normal[0] * step, normal[1] * step, normal[2] * step};
  if (!fits(stride)) {
    // After a gantry tilt, slices do not follow their normal.
    for (int row = 0; row < 3; ++row)
      stride[row] = (highest[row] - lowest[row]) / std::max(last, 1.0);
    if (!fits(stride)) fail_lattice(file_name, "are shifted against each other");
  }
  for (int row = 0; row < 3; ++row) {
    affine[row][2] = stride[row];
    affine[row][3] = lowest[row];
    // DICOM's x and y point left and back.
    for (double& value : affine[row]) value *= row < 2 ? -1 : 1;
  }
  lattice.grid.affine = affine;
  lattice.grid.spacing_mm = spacing_of(affine);
  lattice.grid.extent = Extent::kCropped;
  return lattice;
}

}  // namespace voxtally::dicom
