// The weighted distances from one surface to another, and their order statistics.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "measure/surface/areas.hpp"

namespace voxtally::surface {

struct Sample {
  double squared_mm;
  double weight;
};

struct Distances {
  /// Elements that share a distance, as one sample.
  std::vector<Sample> grouped{};
  /// Single elements, which weigh `areas[code]`.
  std::vector<double> squared_mm{};
  std::vector<std::uint8_t> codes{};
  const Areas* areas = nullptr;

  /// Visits the single elements from `first` up to `end`. The grouped ones precede element 0.
  template <class Visit>
  void for_each(std::size_t first, std::size_t end, const Visit& visit) const {
    if (first == 0) {
      for (const Sample& sample : grouped) visit(sample);
    }
    for (std::size_t index = first; index < end; ++index) {
      visit(Sample{squared_mm[index], (*areas)[codes[index]]});
    }
  }
};

/// The least distance such that the elements no farther away weigh at least `weight`, or the
/// largest distance where all of them weigh less.
double distance_at_weight(std::span<const Distances> parts, double weight, ThreadPool& pool);

}  // namespace voxtally::surface
