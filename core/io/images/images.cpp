#include "io/images/images.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/format.hpp"
#include "io/files/limits.hpp"
#include "io/files/paths.hpp"
#include "io/images/align.hpp"
#include "io/images/mask_builder.hpp"
#include "io/images/png.hpp"
#include "io/images/slicer.hpp"
#include "io/images/stretches.hpp"

namespace voxtally {
namespace {

enum class Format : std::uint8_t { kNifti, kNrrd, kMetaImage, kPng };

struct Extension {
  std::string_view ending;
  Format format;
};

constexpr Extension kExtensions[] = {{".nii.gz", Format::kNifti},  {".nii", Format::kNifti},
                                     {".hdr.gz", Format::kNifti},  {".hdr", Format::kNifti},
                                     {".seg.nrrd", Format::kNrrd}, {".nrrd", Format::kNrrd},
                                     {".nhdr", Format::kNrrd},     {".mha", Format::kMetaImage},
                                     {".mhd", Format::kMetaImage}, {".png", Format::kPng}};

const Extension* extension_of(std::string_view path) {
  const auto* const found = std::ranges::find_if(
      kExtensions, [&](const Extension& known) { return has_extension(path, known.ending); });
  return found == std::end(kExtensions) ? nullptr : found;
}

Format format_of(const File& file) {
  if (const Extension* const extension = extension_of(file.path)) return extension->format;
  fail_unsupported(file.name, "Its extension is not that of an image that can be read.",
                   "Save it as .nii.gz, .nii, .nrrd, .mha or .png.");
}

Volume read_header(const Source& source, const File& file, Diagnostics& diagnostics) {
  const Format format = format_of(file);
  Volume volume = format == Format::kNifti  ? read_nifti_header(source, file, diagnostics)
                  : format == Format::kNrrd ? read_nrrd_header(source, file)
                                            : read_metaimage_header(source, file);
  check_geometry(volume.grid, file.name, diagnostics);
  if (volume.encoding == Encoding::kText) volume.type = {NumberKind::kFloat, sizeof(double)};
  return volume;
}

// `read_values` for a mask, whose values are its labels.
template <class Visitor>
void visit_labels(const Mask& mask, const std::string& file_name, const Visitor& visit) {
  std::vector<std::pair<Run, Label>> runs;
  for (const auto& [label, region] : mask.regions) {
    for (const Run& run : region) runs.emplace_back(run, label);
  }
  std::ranges::sort(runs);
  std::uint32_t done = 0;
  for (const auto& [run, label] : runs) {
    const std::uint32_t first = run.row * mask.grid.shape[0];
    if (first + run.begin < done) fail_channels(file_name, "segments that overlap");
    visit(done, first + run.begin, 0.0);
    done = first + run.end;
    visit(first + run.begin, done, static_cast<double>(label));
  }
  visit(done, static_cast<std::uint32_t>(mask.grid.voxel_count()), 0.0);
}

// Calls `visit(begin, end, value)` for ranges of equal voxels, in order. A PNG gives its labels.
template <class Visitor>
void read_values(const Source& source, const File& file, Diagnostics& diagnostics,
                 const Visitor& visit) {
  std::uint32_t done = 0;
  const auto visit_all = [&](const VoxelType& type, std::span<const Stretch> stretches) {
    for (const auto [end, stored] : stretches) {
      visit(std::exchange(done, end), end, type.value(stored));
    }
  };
  if (format_of(file) != Format::kPng) {
    const Volume volume = read_header(source, file, diagnostics);
    if (volume.segmentation) {
      visit_labels(read_segmentation(volume, diagnostics), file.name, visit);
      return;
    }
    read_stretches(volume, diagnostics, [&](auto stretches) { visit_all(volume.type, stretches); });
    return;
  }
  const Picture picture = read_picture(file);
  if (picture.channels > 1) fail_channels(file.name, "colours");
  const Bytes bytes(reinterpret_cast<const std::uint8_t*>(picture.samples.data()),
                    2 * picture.samples.size());
  find_stretches(bytes, 2, 0, [&](auto stretches) { visit_all({.width = 2}, stretches); });
}

// Calls `visit(run, value)` for the voxels above the threshold, in the file's own order.
template <class Visitor>
void read_confident_runs(const Source& source, const File& file, const Grid& grid, double threshold,
                         Diagnostics& diagnostics, const Visitor& visit) {
  RowCutter cutter(grid.shape[0]);
  read_values(source, file, diagnostics, [&](std::uint32_t begin, std::uint32_t end, double value) {
    if (is_candidate(value, threshold, file.name))
      cutter.cut(begin, end, [&](Run run) { visit(run, value); });
  });
}

// The run of `map` that holds the voxel whose index in the file is `index`.
std::size_t run_holding(const ConfidenceMap& map, const AxisChange& change,
                        const std::array<std::uint32_t, 3>& index) {
  const auto along = [&](int axis) {
    const std::uint32_t at = index[change.from[axis]];
    return change.flipped[axis] ? map.grid.shape[axis] - 1 - at : at;
  };
  const Run voxel{along(1) + along(2) * map.grid.shape[1], along(0), UINT32_MAX};
  return std::ranges::upper_bound(map.region, voxel) - map.region.begin() - 1;
}

ConfidenceMap read_turned_map(const Source& source, const File& file, const Grid& grid,
                              const AxisChange& change, double threshold,
                              Diagnostics& diagnostics) {
  ConfidenceMap map{.grid = reorient(grid, change)};
  read_confident_runs(source, file, grid, threshold, diagnostics,
                      [&](Run run, double value) { add_candidate(map, run, value, file.name); });
  if (change == AxisChange{} || map.region.empty()) return map;

  // Reorienting cuts the voxels into other runs. A second read finds their peaks, so that no value
  // need be kept for each voxel.
  map.region = reorient(Mask{grid, {{1, std::move(map.region)}}}, change).regions[1];
  map.peaks.assign(map.region.size(), threshold);
  read_confident_runs(source, file, grid, threshold, diagnostics, [&](Run run, double value) {
    for (std::uint32_t i = run.begin; i < run.end; ++i) {
      const std::array index{i, run.row % grid.shape[1], run.row / grid.shape[1]};
      double& peak = map.peaks.at(run_holding(map, change, index));
      peak = std::max(peak, value);
    }
  });
  return map;
}

}  // namespace

std::optional<std::string> image_stem(std::string_view path) {
  const std::string_view name = base_name(path);
  const Extension* const extension = extension_of(name);
  if (extension == nullptr) return std::nullopt;
  return std::string(name.substr(0, name.size() - extension->ending.size()));
}

const File* detached_data(const Source& source, const File& file) {
  if (!image_stem(file.path) || has_extension(file.path, {".nii", ".nii.gz", ".png"})) {
    return nullptr;
  }
  // What is wrong with a header is reported when the image is read.
  Diagnostics ignored;
  const File* data = nullptr;
  ignored.attempt([&] { data = read_header(source, file, ignored).data; });
  return data == &file ? nullptr : data;
}

Grid read_grid(const Source& source, const File& file, Diagnostics& diagnostics) {
  if (format_of(file) == Format::kPng) return read_png_grid(file);
  const Volume volume = read_header(source, file, diagnostics);
  return volume.segmentation ? segmentation_grid(volume, diagnostics) : volume.grid;
}

SegmentNames read_segment_names(const Source& source, const File& file) {
  if (format_of(file) != Format::kNrrd) return {};
  return read_nrrd_header(source, file).segmentation.value_or(Segmentation{}).names;
}

Mask read_mask(const Source& source, const File& file, Diagnostics& diagnostics, bool as_colours) {
  if (format_of(file) == Format::kPng) return read_png_mask(file, as_colours);
  const Volume volume = read_header(source, file, diagnostics);
  if (volume.segmentation) return read_segmentation(volume, diagnostics);
  MaskBuilder builder(volume.grid, volume.type, file.name);
  read_stretches(volume, diagnostics, [&](auto stretches) { builder.add(stretches); });
  return std::move(builder).finish();
}

bool is_candidate(double value, double threshold, const std::string& name) {
  if (!std::isfinite(value)) {
    fail({.code = "invalid-confidence",
          .file = name,
          .message = "Some voxels are NaN or infinite.",
          .remedy = "Give every voxel a finite confidence, and the background 0."});
  }
  return value > threshold;
}

void add_candidate(ConfidenceMap& map, Run run, double value, const std::string& name) {
  append_run(map.region, run);
  enforce(kRunLimit, map.region.size(), name);
  if (map.peaks.size() < map.region.size()) map.peaks.push_back(value);
  map.peaks.back() = std::max(map.peaks.back(), value);
}

ConfidenceMap read_confidence_map(const Source& source, const File& file, const Grid& onto,
                                  double threshold, Diagnostics& diagnostics) {
  const Grid grid = read_grid(source, file, diagnostics);
  if (grid.extent == Extent::kEmpty) return {.grid = onto};
  const Alignment found = alignment(grid, onto, file.name);
  ConfidenceMap map = read_turned_map(source, file, grid, found.change, threshold, diagnostics);
  shift(map.region, map.grid, onto, found, file.name);
  map.grid = onto;
  return map;
}

Intensities read_intensities(const Source& source, const File& file, Diagnostics& diagnostics) {
  Intensities scan{.grid = read_grid(source, file, diagnostics)};
  enforce(kDisplayLimit, scan.grid.voxel_count(), file.name);
  scan.values.reserve(scan.grid.voxel_count());
  read_values(source, file, diagnostics, [&](std::uint32_t, std::uint32_t end, double value) {
    scan.values.resize(end, static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX)));
  });
  return scan;
}

}  // namespace voxtally
