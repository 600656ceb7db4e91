// Surgical phase recognition: one phase a frame, scored by frame and by segment.

#include <algorithm>

#include "base/format.hpp"
#include "metrics/estimators.hpp"
#include "tasks/phase/phase_scores.hpp"
#include "tasks/task_kind.hpp"

namespace voxtally {
namespace phase {
namespace {

std::vector<Metric> metrics(const TaskSpec& /*spec*/) {
  const auto mean = [](const char* id, const char* title, const char* undefined_reason) {
    return Metric{
        .id = id, .title = title, .undefined_reason = undefined_reason, .prepare = mean_of(id)};
  };
  const char* no_video = "there is no video";
  const char* no_phase = "no reference has this phase";
  std::vector<Metric> all{mean("accuracy", "Accuracy", no_video),
                          mean("precision", "Precision", no_phase),
                          mean("recall", "Recall", no_phase),
                          mean("jaccard", "Jaccard", no_phase),
                          mean("f1", "F1", no_phase),
                          mean("edit", "Edit score", no_video)};
  for (const int percent : kSegmentOverlaps) {
    all.push_back({.id = segment_f1_id(percent),
                   .title = formatted("F1@{}", percent),
                   .undefined_reason = no_video,
                   .prepare = from_counts(segment_f1_id(percent), f1_score)});
  }
  return all;
}

std::vector<std::string> usual_metrics(const TaskSpec& spec, const CaseTable& /*table*/) {
  std::vector<std::string> ids;
  for (const Metric& metric : metrics(spec)) ids.push_back(metric.id);
  return ids;
}

}  // namespace

std::string segment_f1_id(int percent) { return formatted("f1_at_{}", percent); }

}  // namespace phase

TaskKind phase_kind() {
  return {.id = "phase",
          .title = "Surgical phases",
          .options = {{.name = "boundaries",
                       .default_value = std::string("strict"),
                       .description = "Whether Cholec80's rule forgives a neighbouring phase near "
                                      "a change. relaxed_legacy keeps the original script's faults",
                       .choices = {"strict", "relaxed", "relaxed_legacy"}},
                      {.name = "relaxed_frames",
                       .default_value = 10.0,
                       .description = "The scored frames that the relaxed rule covers at each end "
                                      "of a segment"},
                      {.name = "frame_step",
                       .default_value = 1.0,
                       .description = "Only frames whose number is a multiple of this are scored",
                       .lowest = 1}},
          .metrics = phase::metrics,
          .usual_metrics = phase::usual_metrics,
          .positives = [](const CaseTable& table, const std::string& name) {
            return table.cases_with(name, "recall");
          }};
}

}  // namespace voxtally
