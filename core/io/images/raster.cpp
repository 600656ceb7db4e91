#include "io/images/raster.hpp"

#include <algorithm>

#include "io/images/array_axes.hpp"
#include "io/images/mask_builder.hpp"

namespace voxtally {
namespace {

constexpr Label kGreyStep = 0x010101;

std::size_t planes_of(const Raster& raster) { return raster.colours + (raster.has_alpha ? 1 : 0); }

bool is_one_value(Bytes plane, std::size_t width) {
  return std::ranges::equal(plane.subspan(width), plane.first(plane.size() - width));
}

void refuse_alpha_mask(const Raster& raster, Bytes planes) {
  if (!raster.has_alpha) return;
  const std::size_t size = planes.size() / planes_of(raster);
  for (std::size_t plane = 0; plane < planes_of(raster); ++plane) {
    const bool is_flat = is_one_value(planes.subspan(plane * size, size), raster.type.width);
    if (is_flat == (plane == raster.colours)) return;
  }
  fail_unsupported(raster.file_name,
                   "The mask is drawn in the alpha channel alone, which is not read.",
                   "Save it as a grey image with a background of 0.");
}

Mask colour_mask(const Raster& raster) {
  if (raster.type.width != 1) fail_channels(raster.file_name, "colours of more than 8 bits");
  MaskBuilder builder(raster.grid, {.width = 4}, raster.file_name);
  std::vector<std::uint32_t> colours;
  std::uint32_t done = 0;
  raster.read_pages([&](Bytes planes) {
    refuse_alpha_mask(raster, planes);
    const std::size_t count = planes.size() / planes_of(raster);
    colours.resize(count);
    for (std::size_t at = 0; at < count; ++at) {
      colours[at] = planes[at] << 16 | planes[count + at] << 8 | planes[2 * count + at];
    }
    find_stretches({reinterpret_cast<const std::uint8_t*>(colours.data()), 4 * count}, 4, done,
                   [&](auto stretches) { builder.add(stretches); });
    done += count;
  });
  return std::move(builder).finish();
}

Mask sample_mask(const Raster& raster) {
  MaskBuilder builder(raster.grid, raster.type, raster.file_name);
  read_stretches(raster, [&](auto stretches) { builder.add(stretches); });
  return std::move(builder).finish();
}

template <class Relabel>
void relabel(Mask& mask, const Relabel& new_label) {
  if (new_label(0) != 0) {
    Region background = subtract(whole(mask.grid), foreground(mask));
    if (!background.empty()) mask.regions[0] = std::move(background);
  }
  for (const auto& [label, region] : std::exchange(mask.regions, {})) {
    if (const Label own = new_label(label); own != 0) {
      mask.regions[own] = unite(mask.regions[own], region);
    }
  }
}

}  // namespace

void read_stretches(const Raster& raster, const StretchVisitor& visit) {
  if (raster.colours > 1) fail_channels(raster.file_name, "colours");
  std::uint32_t done = 0;
  raster.read_pages([&](Bytes planes) {
    refuse_alpha_mask(raster, planes);
    const Bytes grey = planes.first(planes.size() / planes_of(raster));
    find_stretches(grey, raster.type.width, done, visit);
    done += grey.size() / raster.type.width;
  });
}

Mask raster_mask(const Raster& raster, bool as_colours) {
  if (raster.lossy) {
    fail({.code = "not-a-label-map",
          .file = raster.file_name,
          .message = "It is a JPEG, whose compression turns labels into grey levels.",
          .remedy =
              "Save the original mask as PNG. A mask of one class can be read with a threshold."});
  }
  Mask mask = raster.colours > 1 ? colour_mask(raster) : sample_mask(raster);
  refuse_one_hot(mask, raster.file_name);
  mask.in_colour = as_colours || raster.colours > 1;
  if (!as_colours) mask.palette.assign(raster.palette.begin(), raster.palette.end());
  const auto is_grey = [](const auto& entry) { return entry.first % kGreyStep == 0; };
  if (raster.colours > 1) {
    if (!as_colours && std::ranges::all_of(mask.regions, is_grey)) {
      relabel(mask, [](Label colour) { return colour / kGreyStep; });
      mask.in_colour = false;
    }
  } else if (as_colours && !raster.palette.empty()) {
    relabel(mask, [&](Label index) -> Label { return raster.palette[index]; });
  } else if (as_colours && raster.type.kind == NumberKind::kUnsigned && raster.type.width <= 2) {
    relabel(mask, [&](Label grey) { return grey * 255 / raster.peak * kGreyStep; });
  }
  return mask;
}

Picture raster_picture(const Raster& raster) {
  if (raster.grid.dimensions == 3) fail_stack(raster.file_name);
  require_picture_type(raster.type, raster.file_name);
  const bool has_palette = !raster.palette.empty();
  Picture picture{.width = raster.grid.shape[0],
                  .height = raster.grid.shape[1],
                  .channels = has_palette ? 3 : static_cast<int>(raster.colours),
                  .peak = has_palette ? 255 : std::max(raster.peak, 255)};
  const std::size_t count = raster.grid.voxel_count();
  Samples& samples = picture.samples;
  raster.read_pages([&](Bytes planes) {
    samples.resize(picture.channels * count);
    if (raster.type.width == 2) {
      std::memcpy(samples.data(), planes.data(), 2 * raster.colours * count);
    } else {
      std::copy_n(planes.begin(), raster.colours * count, samples.begin());
    }
  });
  if (has_palette) {
    for (std::size_t at = 0; at < count; ++at) {
      const std::uint32_t colour = raster.palette[samples[at]];
      samples[at] = colour >> 16;
      samples[count + at] = colour >> 8 & 255;
      samples[2 * count + at] = colour & 255;
    }
  } else if (raster.inverted || raster.peak < 255) {
    for (std::uint16_t& sample : samples) {
      sample = (raster.inverted ? raster.peak - sample : sample) * (picture.peak / raster.peak);
    }
  }
  return picture;
}

}  // namespace voxtally
