// Segmentation: overlap, surface distances and volumes of 2D and 3D masks.
#pragma once

#include "tasks/task_kind.hpp"

namespace voxtally {

TaskKind segmentation_kind();

}  // namespace voxtally
