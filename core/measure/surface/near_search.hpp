// Nearest distances of up to a few voxels, which is nearly all of them in a fair prediction. A
// whole tile of elements tries each offset at once, shortest offset first.
#pragma once

#include <array>
#include <vector>

#include "measure/surface/areas.hpp"
#include "measure/surface/distances.hpp"
#include "measure/surface/planes.hpp"

namespace voxtally::surface {

/// What the search found out about one of the two surfaces.
struct NearResult {
  /// The elements that found a neighbour: their weight at each distance, ascending.
  std::vector<Sample> samples{};
  /// One of those at the last distance.
  Point farthest{};
  /// The other elements, with room for their distances.
  FarElements left{};
  /// All elements.
  std::vector<Tile> surface{};
};

/// The shells, shortest first, that are shorter than any offset beyond `kReach`.
std::vector<Shell> shells_within_reach(const Grid& grid);

/// Searches from each region's surface to the other's. `areas` is only read for corners.
std::array<NearResult, 2> search_near(const Grid& grid, std::array<const Region*, 2> regions,
                                      Elements elements, const Areas& areas,
                                      const Kernels& kernels);

}  // namespace voxtally::surface
