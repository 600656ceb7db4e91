// One reference video, and how a prediction of its phases becomes a row.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "tasks/phase/vocabulary.hpp"

namespace voxtally::phase {

/// The overlaps, in percent, at which segmental F1 is reported.
inline constexpr std::array kSegmentOverlaps{10, 25, 50};

/// The id of that metric, which also names its counts in a case table.
std::string segment_f1_id(int percent);

struct PredictedVideos : CaseIndex {
  PredictedVideos(const Source& source, Diagnostics& diagnostics) : videos(source, diagnostics) {}

  Videos videos;
};

/// The arguments outlive the result, whose predictions are `PredictedVideos`.
std::unique_ptr<ReferenceCase> load_operation(const std::string& video, const Timeline& timeline,
                                              const Vocabulary& vocabulary,
                                              const TaskContext& context);

}  // namespace voxtally::phase
