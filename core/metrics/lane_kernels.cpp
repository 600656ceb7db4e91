#include "metrics/lane_kernels.hpp"

#include "metrics/lane_loops.hpp"

namespace voxtally {

const LaneKernels kPortableLaneKernels = kLaneLoops;

const LaneKernels& lane_kernels() {
#ifdef __x86_64__
  static const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  if (has_avx2) return kAvx2LaneKernels;
#endif
  return kPortableLaneKernels;
}

}  // namespace voxtally
