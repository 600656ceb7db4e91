#include "measure/fidelity_kernels.hpp"

namespace voxtally {

double sum_ssim_avx2(const SsimStrip& strip) { return sum_ssim(strip); }

std::uint64_t squared_error_avx2(const std::uint16_t* x, const std::uint16_t* y,
                                 std::size_t count) {
  return squared_error(x, y, count);
}

}  // namespace voxtally
