// Nearest distances of any length, for islands, noise and other elements far from the target.
#pragma once

#include <array>
#include <span>

#include "measure/surface/distances.hpp"
#include "measure/surface/kernels.hpp"

namespace voxtally::surface {

/// Gives each point of `queries` its squared distance in mm² to the nearest of `targets`.
/// No tile may be empty or repeat another's origin, and there must be a target.
void search_far(FarElements& queries, std::span<const Tile> targets,
                const std::array<double, 3>& spacing_mm, const Kernels& kernels);

}  // namespace voxtally::surface
