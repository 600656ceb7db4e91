#include "measure/surface/vector_kernels.hpp"

namespace voxtally::surface {

const Kernels& avx2_kernels() {
  static constexpr Kernels kKernels = VectorKernels<xsimd::avx2>::table();
  return kKernels;
}

}  // namespace voxtally::surface
