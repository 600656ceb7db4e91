#include "measure/surface/distances.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace voxtally::surface {
namespace {

constexpr int kDigitBits = 8;

// Keys are the bits of squared distances, which order as the distances do.
struct Bucket {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  double weight = 0;

  void add(std::uint64_t key, double more) {
    *this = {std::min(least, key), std::max(most, key), weight + more};
  }
};

using Buckets = std::array<Bucket, 1 << kDigitBits>;

Buckets divide(std::span<const Distances> parts, const Bucket& range) {
  const std::uint64_t least = range.least;
  const std::uint64_t width = range.most - least;
  const int shift = std::max(0, static_cast<int>(std::bit_width(width)) - kDigitBits);
  Buckets buckets{};
  for (const Distances& part : parts) {
    part.for_each([&](const Sample& sample) {
      const auto key = std::bit_cast<std::uint64_t>(sample.squared_mm);
      if (key - least <= width) buckets[(key - least) >> shift].add(key, sample.weight);
    });
  }
  return buckets;
}

}  // namespace

// Radix selection: it moves nothing, and unlike std::nth_element it adds the weights in the same
// order under every standard library.
double distance_at_weight(std::span<const Distances> parts, double weight) {
  Bucket range{.least = 0, .most = INT64_MAX};
  double before = 0;
  while (range.least < range.most) {
    const Buckets buckets = divide(parts, range);
    range = {};
    for (const Bucket& bucket : buckets) {
      if (bucket.least > bucket.most) continue;
      before += range.weight;
      range = bucket;
      if (before + range.weight >= weight) break;
    }
  }
  return std::sqrt(std::bit_cast<double>(range.least));
}

}  // namespace voxtally::surface
