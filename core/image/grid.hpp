// Where the voxels of an image lie.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace voxtally {

/// Rows x, y and z of the map from a voxel index (i, j, k, 1) to RAS+ millimetres.
using Affine = std::array<std::array<double, 4>, 3>;

struct Grid {
  /// Axis 0 is the fastest in memory. A 2D grid has `shape[2] == 1`.
  std::array<std::uint32_t, 3> shape{1, 1, 1};
  std::array<double, 3> spacing_mm{1, 1, 1};
  /// 2 or 3. A 2D mask has a contour; a volume of one slice also has a top and a bottom.
  int dimensions = 3;
  /// Absent where the file does not say.
  std::optional<Affine> affine{};

  [[nodiscard]] std::uint64_t voxel_count() const;
  [[nodiscard]] double voxel_volume_mm3() const;
  /// The length of shape × spacing: the distance given to a missed structure.
  [[nodiscard]] double diagonal_mm() const;

  bool operator==(const Grid&) const = default;
};

/// "512×512×134".
std::string describe_shape(const Grid& grid);

}  // namespace voxtally
