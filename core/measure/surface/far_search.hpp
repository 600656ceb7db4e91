// Nearest distances of any length, for islands, noise and other elements far from the target.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/thread_pool.hpp"
#include "measure/surface/kernels.hpp"

namespace voxtally::surface {

/// For each point of `queries`, in order, the squared distance in mm² to the nearest of `targets`.
/// No tile may be empty or repeat another's origin, and there must be a target.
std::vector<double> search_far(std::span<const Tile> queries, std::span<const Tile> targets,
                               const std::array<double, 3>& spacing_mm, const Kernels& kernels,
                               ThreadPool& pool);

}  // namespace voxtally::surface
