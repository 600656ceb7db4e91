#include "metrics/lane_loops.hpp"

namespace voxtally {

const LaneKernels kAvx2LaneKernels = kLaneLoops;

}  // namespace voxtally
