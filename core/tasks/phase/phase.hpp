// Surgical phase recognition: one phase a frame, scored by frame and by segment.
#pragma once

#include "tasks/task_kind.hpp"

namespace voxtally {

TaskKind phase_kind();

}  // namespace voxtally
