#include "dataset/segmentation/soft_masks.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/format.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "dataset/exports.hpp"
#include "io/files/limits.hpp"
#include "io/images/stretches.hpp"

namespace voxtally {
namespace {

constexpr double kWhite = 255;
constexpr double kDeepWhite = 65535;
/// Whole numbers up to this are classes: as grey levels they would all be black.
constexpr double kHighestPlainLabel = 31;
/// Cubic resampling overshoots 0 and 1, though by less than this.
constexpr double kOvershoot = 0.5;

/// The stored value that the option stands for. From 1 up it is a grey level itself.
double stored_threshold(double threshold, const ValueRange& range) {
  const double share = threshold < 1 ? threshold : std::min(threshold / kWhite, 1.0);
  const bool is_grey = range.whole ? range.lowest >= 0 : range.highest > kWhite / 2;
  if (is_grey) {
    const double white = range.highest > 2 * kWhite ? kDeepWhite : kWhite;
    return threshold < 1 ? threshold * white : threshold;
  }
  if (range.lowest < -kOvershoot) {
    return share < 1 ? portable_log(share / (1 - share)) : range.highest + 1;
  }
  return range.highest <= 1 + kOvershoot ? share : threshold;
}

}  // namespace

ValueWalk values_in(const Source& source, const File& file, Diagnostics& diagnostics) {
  if (!is_picture_file(file.path)) {
    return [&](const ValueVisitor& visit) { visit_values(source, file, diagnostics, visit); };
  }
  return [picture = std::make_shared<Picture>(read_picture(file))](const ValueVisitor& visit) {
    const std::uint32_t plane = picture->width * picture->height;
    for (std::uint32_t pixel = 0; pixel < plane; ++pixel) {
      std::uint16_t brightest = 0;
      for (std::size_t at = pixel; at < picture->samples.size(); at += plane) {
        brightest = std::max(brightest, picture->samples[at]);
      }
      visit(pixel, pixel + 1, brightest);
    }
  };
}

void ValueRange::add(const ValueWalk& walk, const std::string& name) {
  walk([&](std::uint32_t, std::uint32_t, double value) {
    if (!std::isfinite(value)) {
      fail({.code = "not-a-label-map",
            .file = name,
            .message = "Some voxels are NaN or infinite.",
            .remedy = "Give every voxel a finite value."});
    }
    shaded = shaded || (value > 0 && highest > 0 && value != highest);
    whole = whole && value == std::floor(value);
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  });
}

std::optional<Mask> thresholded(const ValueWalk& walk, const Grid& grid, const ValueRange& range,
                                const TaskSpec& spec, const std::string& name) {
  if (range.whole && (!range.shaded || range.highest <= kHighestPlainLabel)) return std::nullopt;
  const double least = stored_threshold(spec.options.number("threshold"), range);
  Region region;
  RowCutter cutter(grid.shape[0]);
  walk([&](std::uint32_t begin, std::uint32_t end, double value) {
    if (value >= least) cutter.cut(begin, end, [&](Run run) { append_run(region, run); });
    enforce(kRunLimit, region.size(), name);
  });
  Mask mask{.grid = grid};
  if (!region.empty()) mask.regions[1] = std::move(region);
  return mask;
}

void reject_dark_jpegs(const ValueRange& range, const TaskSpec& spec, const std::string& name) {
  if (spec.options.number("threshold") >= 1 || range.highest <= kHighestPlainLabel ||
      range.highest >= 0.75 * kWhite) {
    return;
  }
  const std::string half = format_real(std::round(range.highest / 2));
  const std::string typed = format_real(std::ceil(spec.options.number("threshold") * kWhite));
  fail({.code = "soft-mask",
        .file = name,
        .message = formatted("The first masks are no brighter than {} of 255.",
                             format_real(range.highest)),
        .remedy = "Save the structure in white, or as PNG.",
        .choices = {{"the structure is painted dark", {{"threshold", half}}},
                    {"they are low probabilities", {{"threshold", typed}}}}});
}

Choice threshold_choice() {
  return {"the masks are of one structure, and half of full intensity is its edge",
          {{"threshold", "0.5"}}};
}

Error offering_threshold(const Error& error) {
  std::vector<Problem> problems = error.problems();
  for (Problem& problem : problems) {
    if (problem.code != "not-a-label-map" || problem.message.find("NaN") != std::string::npos) {
      continue;
    }
    problem.choices = {threshold_choice()};
  }
  return Error(std::move(problems));
}

}  // namespace voxtally
