#include "io/images/mask_builder.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "io/files/limits.hpp"

namespace voxtally {
namespace {

// nibabel stores floats as integers with a slope, which moves each by up to half that slope.
double rounding_tolerance(const VoxelType& type) {
  constexpr double kRoundOff = 1e-3;
  const bool is_quantised = type.kind != NumberKind::kFloat && std::abs(type.slope) < 1;
  return is_quantised ? std::abs(type.slope) / 2 + 1e-4 : kRoundOff;
}

}  // namespace

MaskBuilder::MaskBuilder(const Grid& grid, const VoxelType& type, std::string file_name)
    : mask_{.grid = grid}, type_(type), file_name_(std::move(file_name)), cutter_(grid.shape[0]) {}

Region* MaskBuilder::region_for(std::uint64_t stored) {
  constexpr double kLargestExact = 9e15;
  const double value = type_.value(stored);
  const double label = std::round(value);
  if (!(std::abs(value - label) <= rounding_tolerance(type_)) || std::abs(label) > kLargestExact) {
    const auto& shape = mask_.grid.shape;
    fail({.code = "not-a-label-map",
          .file = file_name_,
          .message =
              formatted("Voxel ({}, {}, {}) holds {}, but labels are whole numbers.",
                        done_ % shape[0], done_ / shape[0] % shape[1], done_ / shape[0] / shape[1],
                        std::isnan(value) ? "NaN" : formatted("{:.6g}", value)),
          .remedy =
              "Threshold probabilities or take their argmax, resample with nearest "
              "neighbours, and save as integers. For a confidence map, give --kind detection."});
  }
  if (label == 0) return nullptr;
  Region* const region = &mask_.regions[static_cast<Label>(label)];
  enforce(kLabelLimit, mask_.regions.size(), file_name_);
  return region;
}

void MaskBuilder::add(std::span<const Stretch> stretches) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  for (const auto [end, stored] : stretches) {
    CachedValue& cached = cache_[stored * kGoldenRatio >> 54];
    if (cached.stored != stored || !cached.is_set) cached = {stored, region_for(stored), true};
    if (cached.region != nullptr) {
      cutter_.cut(done_, end, [&](Run run) {
        append_run(*cached.region, run);
        ++runs_;
      });
    }
    done_ = end;
  }
  enforce(kRunLimit, runs_, file_name_);
}

Mask MaskBuilder::finish() && { return std::move(mask_); }

}  // namespace voxtally
