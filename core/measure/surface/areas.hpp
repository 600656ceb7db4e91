// The weight of a surfel: how much of the marching-cubes surface lies around one voxel corner.
#pragma once

#include <array>

#include "image/grid.hpp"

namespace voxtally::surface {

/// By code. Bit i + 2j + 4k of a code is the voxel at offset (i, j, k) of a 2×2×2 block.
using Areas = std::array<double, 256>;

/// Areas in mm². A 2D grid gives marching-squares lengths in mm, read from a code's low 4 bits.
Areas surfel_areas(const Grid& grid);

}  // namespace voxtally::surface
