// Image restoration, such as smoke removal: PSNR and SSIM of pictures, or of videos' frames.

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "measure/fidelity.hpp"
#include "metrics/estimators.hpp"
#include "tasks/task_kind.hpp"

namespace voxtally {
namespace restoration {
namespace {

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
           .prepare = mean_of("ssim")}};
}

std::vector<std::string> usual_metrics(const TaskSpec& /*spec*/, const CaseTable& /*table*/) {
  return {"psnr", "ssim"};
}

}  // namespace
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
          .metrics = restoration::metrics,
          .usual_metrics = restoration::usual_metrics};
}

}  // namespace voxtally
