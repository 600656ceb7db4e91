#include "measure/fidelity_strip.hpp"

namespace voxtally {

double sum_ssim_avx2(const SsimStrip& strip) { return sum_ssim(strip); }

}  // namespace voxtally
