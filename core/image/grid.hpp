// Where the voxels of an image lie.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace voxtally {

/// Rows x, y and z of the map from a voxel index (i, j, k, 1) to RAS+ millimetres.
using Affine = std::array<std::array<double, 4>, 3>;

/// How much of its scan a grid covers.
enum class Extent : std::uint8_t {
  kWhole,
  /// The file may leave out margins or slices that are empty, as Slicer and DICOM-SEG do.
  kCropped,
  /// The file has no voxels. Its grid is that of its scan or, where it names none, one voxel.
  kEmpty,
};

/// The two ways in which a NIfTI header places its voxels.
enum class Form : std::uint8_t { kSform, kQform };

/// How an array's indices run along the axes of an image.
enum class ArrayAxes : std::uint8_t { kXyz, kZyx };

/// The second placement of a header that contradicts itself.
struct Rival {
  Form form = Form::kQform;
  Affine affine{};
  std::array<double, 3> spacing_mm{};
  /// It is known to be wrong, and only helps to recognise a file that copied it.
  bool overruled = false;

  bool operator==(const Rival&) const = default;
};

struct Grid {
  /// Axis 0 is the fastest in memory. A 2D grid has `shape[2] == 1`.
  std::array<std::uint32_t, 3> shape{1, 1, 1};
  std::array<double, 3> spacing_mm{1, 1, 1};
  /// 2 or 3. A 2D mask has a contour; a volume of one slice also has a top and a bottom.
  int dimensions = 3;
  /// Absent where the file does not say.
  std::optional<Affine> affine{};
  /// Where the file gives no spacing, `spacing_mm` is 1 and lengths are in pixels.
  bool has_spacing = true;
  Extent extent = Extent::kWhole;
  std::optional<Rival> rival{};
  /// The form that the user chose, for this file and for those that are aligned with it.
  std::optional<Form> chosen_form{};
  /// The file numbers its axes but does not place them. The affine gives only their order.
  bool is_array = false;
  /// What the user chose, for arrays that are aligned with this grid or that it belongs to.
  std::optional<ArrayAxes> chosen_axes{};

  /// Whether the axes are not at right angles, as after a gantry tilt.
  [[nodiscard]] bool is_sheared() const;
  /// Whether a rival that is not overruled gives the voxels another size.
  [[nodiscard]] bool is_spacing_disputed() const;
  /// The cosine of the angle between two axes.
  [[nodiscard]] double cosine(int left, int right) const;
  [[nodiscard]] std::uint64_t voxel_count() const;
  [[nodiscard]] double voxel_volume_mm3() const;
  /// The length of shape × spacing: the distance given to a missed structure.
  [[nodiscard]] double diagonal_mm() const;

  bool operator==(const Grid&) const = default;
};

/// The grid placed by its rival, with its own placement as the rival.
Grid by_rival(Grid grid);

/// The grid placed by `form`, which overrules the other one.
Grid by_form(Grid grid, Form form);

/// "512×512×134".
std::string describe_shape(const Grid& grid);

}  // namespace voxtally
