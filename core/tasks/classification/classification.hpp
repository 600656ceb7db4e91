// Classification: binary, multiclass and multilabel, from labels, probabilities or both.
#pragma once

#include "tasks/task_kind.hpp"

namespace voxtally {

TaskKind classification_kind();

}  // namespace voxtally
