// The weighted distances from one surface to another, and their order statistics.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "measure/surface/areas.hpp"
#include "measure/surface/tile.hpp"

namespace voxtally::surface {

struct Sample {
  double squared_mm;
  double weight;
};

/// The elements that the near search left, which are measured singly.
struct FarElements {
  std::vector<Tile> tiles{};
  /// For each point of the tiles, in order. It weighs `areas[code]`.
  std::vector<std::uint8_t> codes{};
  std::vector<double> squared_mm{};
};

struct Distances {
  /// Elements that share a distance, as one sample.
  std::vector<Sample> grouped{};
  FarElements far{};
  const Areas* areas = nullptr;

  template <class Visit>
  [[gnu::always_inline]] void for_each(const Visit& visit) const {
    for (const Sample& sample : grouped) visit(sample);
    const double* squared_mm = far.squared_mm.data();
    for (const std::uint8_t code : far.codes) visit(Sample{*squared_mm++, (*areas)[code]});
  }
};

/// The least distance such that the elements no farther away weigh at least `weight`, or the
/// largest distance where all of them weigh less.
double distance_at_weight(std::span<const Distances> parts, double weight);

}  // namespace voxtally::surface
