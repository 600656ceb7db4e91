// Distances between the surfaces of two regions, exact and in millimetres.
#pragma once

#include <array>
#include <cstdint>

#include "base/thread_pool.hpp"
#include "model/grid.hpp"
#include "model/region.hpp"

namespace voxtally {

enum class SurfaceConvention : std::uint8_t {
  kSurfel,  ///< Area-weighted voxel corners, as DeepMind's surface-distance.
  kVoxel,   ///< Boundary voxels; HD95 is the larger directed percentile, as MONAI.
  kPooled,  ///< Boundary voxels; HD95 pools both directions, as MedPy.
};

struct SurfaceScores {
  double nsd = 0;
  double hd_mm = 0;
  double hd95_mm = 0;
  double assd_mm = 0;
  double masd_mm = 0;
  /// The index of a voxel at which the Hausdorff distance is reached.
  std::array<std::uint32_t, 3> worst_voxel{};
};

/// Neither region may be empty. A distance equal to `tolerance_mm` counts as within it.
SurfaceScores measure_surfaces(const Grid& grid, const Region& reference, const Region& prediction,
                               SurfaceConvention convention, double tolerance_mm, ThreadPool& pool);

}  // namespace voxtally
