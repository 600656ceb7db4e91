// From the phases of one video to its row of the case table.
#pragma once

#include <array>
#include <string>

namespace voxtally::phase {

/// The overlaps, in percent, at which segmental F1 is reported.
inline constexpr std::array kSegmentOverlaps{10, 25, 50};

/// The id of that metric, which also names its counts in a case table.
std::string segment_f1_id(int percent);

}  // namespace voxtally::phase
