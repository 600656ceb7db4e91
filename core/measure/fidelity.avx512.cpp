#include "measure/fidelity_kernels.hpp"

namespace voxtally {

double sum_ssim_avx512(const SsimStrip& strip) { return sum_ssim(strip); }

}  // namespace voxtally
