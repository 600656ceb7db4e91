// Image restoration, such as smoke removal: PSNR and SSIM of pictures, or of videos' frames.

#include <algorithm>

#include "base/error.hpp"
#include "base/format.hpp"
#include "measure/fidelity.hpp"
#include "metrics/estimators.hpp"
#include "tasks/restoration/picture_scores.hpp"
#include "tasks/task_kind.hpp"

namespace voxtally {
namespace restoration {
namespace {

constexpr Measurement kSimilarity = "structural similarity";

std::vector<Metric> metrics(const TaskSpec& /*spec*/) {
  return {{.id = "psnr",
           .title = "PSNR",
           .unit = "dB",
           .highest = kHighestPsnrDb,
           .undefined_reason = "there is no case",
           .prepare = mean_of("psnr")},
          {.id = "ssim",
           .title = "SSIM",
           .lowest = -1,
           .undefined_reason = "there is no case",
           .prepare = mean_of("ssim"),
           .needs = {kSimilarity}}};
}

}  // namespace

Fidelity measure_pictures(const ResolvedTask& task, const Picture& reference,
                          const Picture& prediction, const std::string& name) {
  Fidelity fidelity{.psnr_db = psnr_db(reference, prediction)};
  if (!task.needs(kSimilarity)) return fidelity;
  const SsimWindow window =
      task.options.word("ssim") == "uniform" ? SsimWindow::kUniform : SsimWindow::kGaussian;
  if (std::min(reference.width, reference.height) < window_size(window)) {
    fail({.code = "picture-too-small",
          .file = name,
          .message = formatted("The picture is {}×{}, smaller than SSIM's window of {} pixels.",
                               reference.width, reference.height, window_size(window)),
          .remedy = "Use larger pictures, or ask for psnr alone."});
  }
  fidelity.ssim = ssim(reference, prediction, window);
  return fidelity;
}

CaseRow mean_over_frames(const ResolvedTask& task, const std::vector<Fidelity>& frames) {
  Fidelity sum{0, 0};
  for (const Fidelity& frame : frames) sum = {sum.psnr_db + frame.psnr_db, sum.ssim + frame.ssim};
  const auto count = static_cast<double>(frames.size());
  CaseRow row;
  row.add(kAllClasses, "psnr", {sum.psnr_db / count});
  if (task.needs(kSimilarity)) row.add(kAllClasses, "ssim", {sum.ssim / count});
  return row;
}

}  // namespace restoration

TaskKind restoration_kind() {
  return {.id = "restoration",
          .title = "Image restoration",
          .options = {{.name = "ssim",
                       .default_value = std::string("gaussian"),
                       .description = "SSIM's window: 11×11 Gaussian, or 7×7 uniform",
                       .choices = {"gaussian", "uniform"}},
                      {.name = "case",
                       .default_value = std::string("auto"),
                       .description = "Whether a case is a picture or a folder of frames. With "
                                      "auto it is a folder if several folders hold pictures",
                       .choices = {"auto", "file", "folder"}}},
          .metrics = restoration::metrics};
}

}  // namespace voxtally
