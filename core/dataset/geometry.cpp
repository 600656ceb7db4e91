#include "dataset/geometry.hpp"

#include "base/format.hpp"
#include "io/images/align.hpp"
#include "io/images/volume.hpp"

namespace voxtally {

Grid by_chosen_form(Grid grid, const TaskSpec& spec) {
  if (const std::string& axes = spec.options.word("array_axes");
      axes != "auto" && !is_pixel_grid(grid)) {
    grid.chosen_axes = axes == "xyz" ? ArrayAxes::kXyz : ArrayAxes::kZyx;
  }
  const std::string& form = spec.options.word("nifti_form");
  if (form == "auto") return grid;
  return by_form(grid, form == "sform" ? Form::kSform : Form::kQform);
}

void require_one_spacing(const Grid& grid, const std::string& file_name, const TaskSpec& spec) {
  if (spec.of_benchmark && grid.extent == Extent::kEmpty && grid.voxel_count() == 1) {
    fail({.code = "invalid-geometry",
          .file = file_name,
          .message = "This empty segmentation does not say on which grid its scan lies.",
          .remedy = "Save it as an empty label map on the grid of its scan."});
  }
  if (!grid.is_spacing_disputed()) return;
  const auto size = [&](const std::array<double, 3>& spacing_mm) {
    const std::string plane = formatted("{:.5g}×{:.5g}", spacing_mm[0], spacing_mm[1]);
    return grid.dimensions == 2 ? plane : formatted("{}×{:.5g}", plane, spacing_mm[2]);
  };
  fail_forms(file_name, formatted("Its sform gives voxels of {} mm, and its qform or pixdim gives "
                                  "{} mm. Distances and volumes depend on which is right.",
                                  size(grid.spacing_mm), size(grid.rival->spacing_mm)));
}

}  // namespace voxtally
