// What a reference's header must settle before anything is measured on its grid.
#pragma once

#include <string>

#include "image/grid.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// The grid under the options `nifti_form` and `array_axes`. What is aligned with it follows them.
Grid by_chosen_form(Grid grid, const TaskSpec& spec);

/// Throws an Error where the header gives the voxels two sizes, or the file has no grid and a
/// benchmark's entry would have to lend it one.
void require_one_spacing(const Grid& grid, const std::string& file_name, const TaskSpec& spec);

}  // namespace voxtally
