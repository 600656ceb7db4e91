// One reference video, and how a prediction of its phases becomes a row.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "dataset/phase/vocabulary.hpp"
#include "tasks/phase/phase_scores.hpp"

namespace voxtally::phase {

struct PredictedVideos : CaseIndex {
  PredictedVideos(const Source& source, Diagnostics& diagnostics) : videos(source, diagnostics) {}

  Videos videos;
};

/// The arguments outlive the result, whose predictions are `PredictedVideos`.
std::unique_ptr<ReferenceCase> load_operation(const std::string& video, const Timeline& timeline,
                                              const Vocabulary& vocabulary,
                                              const TaskContext& context);

}  // namespace voxtally::phase
