// Image restoration, such as smoke removal: PSNR and SSIM of pictures, or of videos' frames.
#pragma once

#include "tasks/task_kind.hpp"

namespace voxtally {

TaskKind restoration_kind();

}  // namespace voxtally
