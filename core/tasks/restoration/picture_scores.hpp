// From the pictures of one case, which may be a video's frames, to its row of the case table.
#pragma once

#include "image/picture.hpp"
#include "metrics/case_table.hpp"
#include "tasks/resolved_task.hpp"

namespace voxtally::restoration {

/// As it is made, the worst possible.
struct Fidelity {
  double psnr_db = 0;
  double ssim = -1;
};

/// Both have the same size, channels and peak. Throws an Error about `name` where they are too
/// small.
Fidelity measure_pictures(const ResolvedTask& task, const Picture& reference,
                          const Picture& prediction, const std::string& name);

CaseRow mean_over_frames(const ResolvedTask& task, const std::vector<Fidelity>& frames);

}  // namespace voxtally::restoration
