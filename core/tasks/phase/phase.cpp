// Surgical phase recognition: one phase a frame, scored by frame and by segment.

#include <algorithm>

#include "base/format.hpp"
#include "metrics/estimators.hpp"
#include "tasks/phase/operation.hpp"
#include "tasks/task_kind.hpp"

namespace voxtally {
namespace phase {
namespace {

// The references are read at once, since together they decide what the phases are.
class PhaseReference : public Reference {
 public:
  PhaseReference(const Source& source, const TaskContext& context)
      : context_(context), timelines_(read_all(source)), vocabulary_(context.spec, spellings()) {
    classes = vocabulary_.classes();
    if (context.spec.options.word("boundaries") != "strict" && !vocabulary_.ordered()) {
      fail({.code = "unordered-phases",
            .file = source.name,
            .message = "Relaxed boundaries need the order of the phases, which names do not give.",
            .remedy = "Number the phases, or list them in order as a benchmark's classes."});
    }
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    auto side = std::make_unique<PredictedVideos>(source, context_.diagnostics);
    side->videos.adopt_only_video(source, *this);
    side->videos.describe(*side, source);
    return side;
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    const auto position = std::ranges::lower_bound(case_ids, case_id) - case_ids.begin();
    return load_operation(case_id, timelines_[position], vocabulary_, context_);
  }

 private:
  std::vector<Timeline> read_all(const Source& source) {
    const Videos videos(source, context_.diagnostics);
    videos.describe(*this, source);
    std::vector<Timeline> timelines(case_ids.size());
    Diagnostics unreadable;
    context_.pool.for_each(case_ids.size(), [&](std::size_t index) {
      unreadable.attempt([&] { timelines[index] = videos.read(case_ids[index]); });
    });
    unreadable.throw_if_errors();
    return timelines;
  }

  [[nodiscard]] std::set<std::string> spellings() const {
    std::set<std::string> all;
    for (const Timeline& video : timelines_) {
      all.insert(video.spellings.begin(), video.spellings.end());
    }
    return all;
  }

  const TaskContext& context_;
  std::vector<Timeline> timelines_;
  Vocabulary vocabulary_;
};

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

Fit fits(const Source& reference, const Source& /*prediction*/) {
  return holds_timelines(reference) ? Fit::kLikely : Fit::kNo;
}

std::unique_ptr<Reference> open(const Source& source, const TaskContext& context) {
  return std::make_unique<PhaseReference>(source, context);
}

std::vector<std::string> check(const Source& source, const TaskContext& context) {
  const Videos videos(source, context.diagnostics);
  CaseIndex side;
  videos.describe(side, source);
  const Vocabulary vocabulary(context.spec, {});
  for (const std::string& video : side.case_ids) {
    context.diagnostics.attempt([&] {
      const Timeline timeline = videos.read(video);
      if (!context.spec.classes.empty()) (void)vocabulary.phases_of(timeline, context.diagnostics);
    });
  }
  return side.case_ids;
}

std::string layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  std::string example;
  for (const std::string& id : case_ids) example += id + ".txt\n";
  const std::string first = spec.classes.empty() ? "0" : spec.classes.front().name;
  return example + formatted("\neach with a line a frame:\nFrame\tPhase\n0\t{0}\n{1}\t{0}\n", first,
                             spec.options.number("frame_step"));
}

}  // namespace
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
          .fits = phase::fits,
          .open = phase::open,
          .check = phase::check,
          .layout = phase::layout,
          .positives = [](const CaseTable& table,
                          const std::string& name) { return table.cases_with(name, "recall"); },
          .tables_are_cases = true};
}

}  // namespace voxtally
