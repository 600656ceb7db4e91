#include "measure/surface/distances.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace voxtally::surface {
namespace {

constexpr int kDigitBits = 8;
// Fixed, so that weights are added in the same order on any number of threads.
constexpr std::size_t kLeastElementsInShare = 1 << 15;

// Keys are the bits of squared distances, which order as the distances do.
struct Bucket {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;
  double weight = 0;

  void add(const Bucket& other) {
    *this = {std::min(least, other.least), std::max(most, other.most), weight + other.weight};
  }
};

using Buckets = std::array<Bucket, 1 << kDigitBits>;

// A range of planes.
struct Share {
  const Distances* part;
  std::size_t first;
  std::size_t end;
};

std::vector<Share> shares_of(std::span<const Distances> parts) {
  std::vector<Share> shares;
  for (const Distances& part : parts) {
    shares.push_back({&part, 0, 0});
    std::size_t elements = 0;
    for (std::size_t plane = 0; plane < part.planes.size(); ++plane) {
      if (elements >= kLeastElementsInShare) {
        shares.push_back({&part, plane, plane});
        elements = 0;
      }
      elements += part.planes[plane].codes.size();
      ++shares.back().end;
    }
  }
  return shares;
}

Buckets divide(const Share& share, const Bucket& range) {
  const std::uint64_t least = range.least;
  const std::uint64_t width = range.most - least;
  const int shift = std::max(0, static_cast<int>(std::bit_width(width)) - kDigitBits);
  Buckets buckets{};
  share.part->for_each(share.first, share.end, [&](const Sample& sample) {
    const auto key = std::bit_cast<std::uint64_t>(sample.squared_mm);
    if (key - least <= width) buckets[(key - least) >> shift].add({key, key, sample.weight});
  });
  return buckets;
}

Buckets divide(std::span<const Share> shares, const Bucket& range, ThreadPool& pool) {
  if (shares.size() == 1) return divide(shares.front(), range);
  const auto divide_share = [&](std::size_t index) { return divide(shares[index], range); };
  Buckets all{};
  for (const Buckets& buckets : pool.map(shares.size(), divide_share)) {
    for (std::size_t digit = 0; digit < all.size(); ++digit) all[digit].add(buckets[digit]);
  }
  return all;
}

}  // namespace

// Radix selection: it moves nothing, and unlike std::nth_element it adds the weights in the same
// order under every standard library.
double distance_at_weight(std::span<const Distances> parts, double weight, ThreadPool& pool) {
  const std::vector<Share> shares = shares_of(parts);
  Bucket range{.least = 0, .most = INT64_MAX};
  double before = 0;
  while (range.least < range.most) {
    const Buckets buckets = divide(shares, range, pool);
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
