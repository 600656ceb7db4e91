// After the "Segmentation labelmap file format" of 3D Slicer's developer guide.
#include "io/images/slicer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/files/limits.hpp"
#include "io/images/align.hpp"
#include "io/images/mask_builder.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

// Slicer wrote names in Latin-1 before version 4.11.
std::string name_in_utf8(std::string_view stored) {
  if (valid_utf8_length(stored) == stored.size()) return std::string(stored);
  std::string name;
  for (const unsigned char byte : stored) {
    if (byte >= 0x80) name += static_cast<char>(0xC0 | byte >> 6);
    name += static_cast<char>(byte < 0x80 ? byte : byte & 0xBF);
  }
  return name;
}

// The parameter holds the rows of a 4×4 affine in RAS, then the first and last index of each axis.
// It is only advice, so one that describes no grid is passed over.
std::optional<Grid> stated_scan(const TextHeader& header) {
  constexpr std::string_view kParameter = "Reference image geometry|";
  constexpr std::size_t kExtentAt = 16;
  std::string_view text = header.find("Segmentation_ConversionParameters").value_or("");
  const std::size_t at = text.find(kParameter);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + kParameter.size());
  std::vector<double> numbers;
  for (const std::string_view token : split(text.substr(0, text.find('|')), ';')) {
    const auto number = parse_real(token);
    if (number && std::abs(*number) < 1e9) numbers.push_back(*number);
  }
  if (numbers.size() != kExtentAt + 6) return std::nullopt;
  Affine affine{};
  for (std::size_t index = 0; index < 12; ++index) affine[index / 4][index % 4] = numbers[index];
  std::array<std::int64_t, 3> sizes{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double first = numbers[kExtentAt + 2 * axis];
    sizes[axis] = std::llround(numbers[kExtentAt + 2 * axis + 1] - first + 1);
    for (auto& row : affine) row[3] += row[axis] * first;
  }
  std::optional<Grid> scan;
  Diagnostics ignored;
  ignored.attempt([&] {
    Grid grid = grid_of_sizes(sizes, "");
    grid.affine = affine;
    grid.spacing_mm = spacing_of(affine);
    check_geometry(grid, "", ignored);
    scan = grid;
  });
  return scan;
}

std::vector<Mask> read_layers(const Volume& volume, Diagnostics& diagnostics) {
  const std::string& file_name = volume.data->name;
  const std::uint64_t layers = volume.layers;
  const std::uint64_t voxels = volume.grid.voxel_count();
  std::vector<MaskBuilder> builders;
  builders.reserve(layers);
  while (builders.size() < layers) builders.emplace_back(volume.grid, volume.type, file_name);
  std::vector<Stretch> latest(layers);
  std::uint64_t runs = 0;
  const auto add = [&](std::uint64_t layer, std::uint64_t begin, std::uint64_t end,
                       std::uint64_t stored) {
    runs += begin == latest[layer].end && stored == latest[layer].stored ? 0 : 1;
    enforce(kRunLimit, runs, file_name);
    latest[layer] = {static_cast<std::uint32_t>(end), stored};
    builders[layer].add(std::array{Stretch{static_cast<std::uint32_t>(begin), 0}, latest[layer]});
  };
  std::uint64_t done = 0;
  read_stretches(volume, diagnostics, [&](auto stretches) {
    for (const auto [end, stored] : stretches) {
      const std::uint64_t begin = std::exchange(done, end);
      if (stored == 0) continue;
      if (volume.interleaved) {
        for (std::uint64_t at = begin; at < std::min(done, begin + layers); ++at) {
          add(at % layers, at / layers, at / layers + (done - at + layers - 1) / layers, stored);
        }
        continue;
      }
      for (std::uint64_t layer = begin / voxels; layer * voxels < done; ++layer) {
        const std::uint64_t first = layer * voxels;
        add(layer, std::max(begin, first) - first, std::min(done - first, voxels), stored);
      }
    }
  });
  std::vector<Mask> masks;
  masks.reserve(layers);
  for (MaskBuilder& builder : builders) masks.push_back(std::move(builder).finish());
  return masks;
}

Grid grown_to_scan(const Volume& volume, bool is_empty) {
  const std::optional<Grid>& scan = volume.segmentation->scan;
  Grid grid = volume.grid;
  if (grid.affine) grid.extent = Extent::kCropped;
  // NRRD cannot hold an image of no voxels, so Slicer writes one voxel with no meaningful place.
  if (is_empty && grid.voxel_count() == 1) {
    grid = scan.value_or(Grid{});
    grid.extent = Extent::kEmpty;
  } else if (scan) {
    Diagnostics().attempt([&] { grid = joint_grid(grid, *scan, ""); });
  }
  if (scan && scan->shape[2] == 1 && grid.shape[2] == 1) grid.dimensions = 2;
  return grid;
}

}  // namespace

Segmentation read_segmentation_keys(const TextHeader& header, std::uint32_t layers,
                                    const std::string& file_name) {
  for (const std::string_view key :
       {"Segmentation_MasterRepresentation", "Segmentation_SourceRepresentation"}) {
    if (!header.word(key, "").starts_with("fractional")) continue;
    fail_unsupported(file_name, "Its segments are fractional label maps.",
                     "Make the binary label map their source in 3D Slicer, and save it again.");
  }
  const auto key = [](std::size_t index, std::string_view field) {
    return formatted("Segment{}_{}", index, field);
  };
  std::size_t count = 0;
  while (header.find(key(count, "ID")) || header.find(key(count, "Name"))) ++count;
  if (count == 0 && layers > 1)
    fail_channels(file_name, formatted("{} layers or channels", layers));

  Segmentation found{.scan = stated_scan(header)};
  std::set<Label> values;
  std::set<std::pair<std::uint32_t, std::optional<Label>>> places;
  for (std::size_t index = 0; index < count; ++index) {
    // Before Slicer 4.11 each segment had a layer to itself, and neither key.
    const auto position = static_cast<std::int64_t>(index);
    const std::int64_t layer = header.integer(key(index, "Layer"), layers > 1 ? position : 0);
    if (layer < 0 || layer >= layers) header.reject(key(index, "Layer"));
    StoredSegment segment{position + 1, static_cast<std::uint32_t>(layer)};
    if (header.find(key(index, "LabelValue")) || (layers == 1 && count > 1)) {
      segment.value = header.integer(key(index, "LabelValue"), position + 1);
      values.insert(*segment.value);
    }
    if (segment.value == 0 || !places.emplace(segment.layer, segment.value).second) {
      header.reject(key(index, "LabelValue"));
    }
    found.segments.push_back(segment);
  }
  for (std::size_t index = 0; index < count; ++index) {
    // Where layers reuse a value, segments are numbered in order, as in Slicer's own export.
    StoredSegment& segment = found.segments[index];
    if (values.size() == count) segment.label = *segment.value;
    found.names[segment.label] = name_in_utf8(
        header.find(key(index, "Name")).value_or(header.find(key(index, "ID")).value_or("")));
  }
  return found;
}

Grid segmentation_grid(const Volume& volume, Diagnostics& diagnostics) {
  if (volume.grid.voxel_count() == 1) return read_segmentation(volume, diagnostics).grid;
  return grown_to_scan(volume, false);
}

Mask read_segmentation(const Volume& volume, Diagnostics& diagnostics) {
  const std::string& file_name = volume.data->name;
  std::vector<Mask> layers = read_layers(volume, diagnostics);
  Mask mask{.grid = volume.grid, .names = volume.segmentation->names};
  for (const auto& [label, layer, value] : volume.segmentation->segments) {
    Region region;
    if (!value) {
      region = foreground(std::exchange(layers[layer], {}));
    } else if (auto stored = layers[layer].regions.extract(*value)) {
      region = std::move(stored.mapped());
    }
    if (!region.empty()) mask.regions[label] = std::move(region);
  }
  if (mask.names.empty()) mask.regions.swap(layers.front().regions);
  for (const Mask& layer : layers) {
    if (layer.regions.empty()) continue;
    fail_header(file_name, formatted("Some voxels hold {}, but no segment has that value.",
                                     layer.regions.begin()->first));
  }
  const Grid grid = grown_to_scan(volume, mask.regions.empty());
  mask.grid.extent = grid.extent;
  return align(std::move(mask), grid, file_name);
}

}  // namespace voxtally
