// Tumour detection: lesions matched in volumes, and scans called positive or negative.
#pragma once

#include "tasks/task_kind.hpp"

namespace voxtally {

TaskKind detection_kind();

}  // namespace voxtally
