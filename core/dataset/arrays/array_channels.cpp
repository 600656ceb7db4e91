// Masks from arrays that have a channel for each class.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/format.hpp"
#include "dataset/arrays/array_view.hpp"
#include "io/images/mask_builder.hpp"

namespace voxtally {
namespace {

using ChannelValues = Channels::Values;

/// Wide enough for a softmax that was taken in bfloat16.
constexpr double kChannelSumTolerance = 0.05;
/// Loops of a fixed length become vector instructions.
constexpr std::size_t kBlockVoxels = 32;

template <class Real>
using VoxelBlock = std::array<Real, kBlockVoxels>;

/// Beyond `count`, the block repeats its last voxel.
template <class Real>
VoxelBlock<Real> load_block(const std::uint8_t* start, std::ptrdiff_t stride, std::size_t count) {
  VoxelBlock<Real> block;
  if (stride == sizeof(Real) && count == kBlockVoxels) {
    std::memcpy(block.data(), start, sizeof block);
    return block;
  }
  for (std::size_t at = 0; at < kBlockVoxels; ++at) {
    std::memcpy(&block[at], start + std::ptrdiff_t(std::min(at, count - 1)) * stride, sizeof(Real));
  }
  return block;
}

[[noreturn]] void fail_scores(const ArrayView& array, const Channels& channels) {
  if (channels.values == ChannelValues::kLogits) {
    fail({"bad-probability", array.name, "", "It holds NaN.", "Check the model's output."});
  }
  fail({"bad-probability", array.name, "",
        "Expected numbers from 0 to 1, which for exclusive classes sum to 1 in each voxel.",
        "Say that they are logits, or that the classes are independent."});
}

/// The highest channel of each voxel, the first among equals. One channel gives 0 or 1.
template <class Real>
VoxelBlock<Real> decide_block(const ArrayView& array, const Channels& channels,
                              const std::uint8_t* start, std::ptrdiff_t stride, std::size_t count) {
  VoxelBlock<Real> best = load_block<Real>(start, stride, count);
  VoxelBlock<Real> least = best;
  VoxelBlock<Real> sum = best;
  VoxelBlock<Real> label{};
  for (std::size_t channel = 1; channel < channels.count; ++channel) {
    const auto values =
        load_block<Real>(start + std::ptrdiff_t(channel) * channels.stride, stride, count);
    const auto number = static_cast<Real>(channel);
    for (std::size_t at = 0; at < kBlockVoxels; ++at) {
      const Real value = values[at];
      const Real offered = value > best[at] ? number : 0;
      label[at] = offered > label[at] ? offered : label[at];
      best[at] = value > best[at] ? value : best[at];
      least[at] = value < least[at] ? value : least[at];
      sum[at] += value;
    }
  }
  const bool logits = channels.values == ChannelValues::kLogits;
  const bool single = channels.count == 1;
  constexpr Real kEndless = std::numeric_limits<Real>::infinity();
  const Real lowest = logits ? -kEndless : 0;
  const Real lowest_sum = logits || single ? lowest : Real(1 - kChannelSumTolerance);
  const Real highest_sum = logits ? kEndless : Real(1 + kChannelSumTolerance);
  std::size_t sound = 0;
  for (std::size_t at = 0; at < kBlockVoxels; ++at) {
    sound += int(least[at] >= lowest) & int(sum[at] >= lowest_sum) & int(sum[at] <= highest_sum);
  }
  if (sound < kBlockVoxels) fail_scores(array, channels);
  if (!single) return label;
  const Real cut = logits ? 0 : Real(channels.threshold);
  for (std::size_t at = 0; at < kBlockVoxels; ++at) label[at] = best[at] >= cut ? 1 : 0;
  return label;
}

template <class Real>
Mask decided_mask(const ArrayView& array, const Channels& channels, const ArrayGrid& on) {
  const std::size_t length = on.grid.shape[0];
  const std::ptrdiff_t stride = array.strides[on.axes[0]];
  MaskBuilder builder(on.grid, array.type, array.name);
  std::vector<Real> row(length);
  for (std::uint64_t first = 0; first < on.grid.voxel_count(); first += length) {
    const std::uint8_t* start = array.address(on.axes, first);
    for (std::size_t at = 0; at < length; at += kBlockVoxels) {
      const std::size_t count = std::min(kBlockVoxels, length - at);
      const auto labels =
          decide_block<Real>(array, channels, start + std::ptrdiff_t(at) * stride, stride, count);
      std::copy_n(labels.begin(), count, &row[at]);
    }
    find_stretches({reinterpret_cast<const std::uint8_t*>(row.data()), length * sizeof(Real)},
                   sizeof(Real), first, [&](auto stretches) { builder.add(stretches); });
  }
  return std::move(builder).finish();
}

Mask mask_of_scores(const ArrayView& array, const Channels& channels, const ArrayGrid& on) {
  if (array.type.kind != NumberKind::kFloat || array.type.big_endian) {
    fail_array(array, "Give probabilities and logits as floats, in this machine's byte order.");
  }
  return (array.type.width == 4 ? decided_mask<float> : decided_mask<double>)(array, channels, on);
}

Region one_hot_region(const ArrayView& channel, const ArrayGrid& on) {
  Mask mask = on.mask(channel);
  for (const auto& [value, region] : mask.regions) {
    if (value == 1) continue;
    fail({"bad-label", channel.name, "", formatted("A one-hot channel holds {}.", value),
          "Give 0 and 1, or say that it is a label map."});
  }
  return std::move(mask.regions[1]);
}

}  // namespace

Mask channel_mask(const ArrayView& array, const ArrayGrid& on) {
  const Channels channels = array.channels.value_or(Channels());
  const bool independent = channels.independent || channels.count == 1;
  const bool one_hot = channels.values == ChannelValues::kOneHot;
  if (!independent && !one_hot) return mask_of_scores(array, channels, on);

  Channels single = channels;
  single.count = 1;
  ArrayView plane = array;
  plane.channels.reset();
  Mask mask{.grid = on.grid};
  Region background;
  for (std::size_t channel = 0; channel < channels.count; ++channel) {
    plane.data =
        static_cast<const std::uint8_t*>(array.data) + std::ptrdiff_t(channel) * channels.stride;
    Region region =
        one_hot ? one_hot_region(plane, on) : foreground(mask_of_scores(plane, single, on));
    const auto label = static_cast<Label>(independent ? channel + 1 : channel);
    if (!region.empty()) (label == 0 ? background : mask.regions[label]) = std::move(region);
  }
  if (independent) return mask;
  // Otherwise a first channel that is a class would silently go unscored.
  std::uint64_t marked = voxel_count(background);
  for (const auto& [label, region] : mask.regions) marked += voxel_count(region);
  if (marked != on.grid.voxel_count()) {
    fail({"bad-label", array.name, "", "Some voxels are in no channel, or in several.",
          "Give the background as channel 0, or say that the classes are independent."});
  }
  return mask;
}

}  // namespace voxtally
