#include "dataset/phase/operation.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"

namespace voxtally::phase {
namespace {

// The edit distance takes time in proportion to the product of both sides' segments.
constexpr std::size_t kMostReferenceSegments = 10'000;

using Frames = std::vector<Timeline::Frame>;

Frames every_nth(Frames frames, std::uint32_t step) {
  std::erase_if(frames, [step](const Timeline::Frame& frame) { return frame.index % step != 0; });
  return frames;
}

std::string describe_frames(const Frames& frames) {
  std::vector<std::string> first;
  for (std::size_t at = 0; at < std::min<std::size_t>(frames.size(), 3); ++at) {
    first.push_back(std::to_string(frames[at].index));
  }
  if (frames.size() > 3) first.push_back(formatted("... {}", frames.back().index));
  return formatted("{} ({})", counted(frames.size(), "frame"), join(first, ", "));
}

double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : std::min(static_cast<double>(part) / static_cast<double>(whole), 1.0);
}

Boundaries boundaries_of(const TaskSpec& spec) {
  const std::string& mode = spec.options.word("boundaries");
  if (mode == "strict") return Boundaries::kStrict;
  return mode == "relaxed" ? Boundaries::kRelaxed : Boundaries::kRelaxedLegacy;
}

class Operation : public ReferenceCase {
 public:
  Operation(const std::string& video, const Timeline& timeline, const Vocabulary& vocabulary,
            const TaskContext& context)
      : video_(video),
        timeline_(timeline),
        vocabulary_(vocabulary),
        context_(context),
        boundaries_(boundaries_of(context.spec)),
        step_(static_cast<std::uint32_t>(context.spec.options.number("frame_step"))),
        frames_(every_nth(timeline.frames, step_)),
        phases_(phases_of(timeline, frames_)),
        segments_(segments_of(phases_)) {
    if (frames_.empty()) {
      fail({.code = "no-frames",
            .file = timeline.file_name,
            .message = formatted("No frame's number is a multiple of frame_step, {}.", step_),
            .remedy = "Number the frames from 0, or change frame_step."});
    }
    if (segments_.size() > kMostReferenceSegments) {
      fail({.code = "too-many-phases",
            .file = timeline.file_name,
            .message = formatted("The reference has {} segments; the limit is {} a video.",
                                 segments_.size(), kMostReferenceSegments),
            .remedy = "Check that this is the reference, or split the video."});
    }
  }

  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    const Timeline timeline = read(prediction);
    const std::vector<Phase> predicted = phases_of(timeline, scored_frames(timeline));
    const auto window = static_cast<std::size_t>(context_.spec.options.number("relaxed_frames"));
    const FrameAgreement agreement = compare_frames(phases_, predicted, boundaries_, window);
    if (context_.hints) hint_at_shift(predicted, prediction.name);

    CaseRow row;
    row.add(kAllClasses, "accuracy", {share(agreement.accepted, phases_.size())});
    add_phases(row, agreement, predicted);
    const std::vector<Segment> segments = segments_of(predicted);
    row.add(kAllClasses, "edit", {edit_score(segments_, segments)});
    for (const int percent : kSegmentOverlaps) {
      add_segments(row, percent, segment_hits(segments_, segments, percent), segments.size());
    }
    return row;
  }

  // Every frame is wrong, and is a false segment of its own.
  [[nodiscard]] CaseRow score_missing(MissingPolicy /*policy*/) const override {
    CaseRow row;
    for (const char* metric : {"accuracy", "edit"}) row.add(kAllClasses, metric, {0.0});
    for (const Phase phase : std::set(phases_.begin(), phases_.end())) {
      add_phase(row, phase, {.in_reference = 1, .in_prediction = 1, .in_either = 2});
    }
    for (const int percent : kSegmentOverlaps) add_segments(row, percent, 0, phases_.size());
    return row;
  }

  [[nodiscard]] CaseView view(const CaseIndex& prediction) const override {
    const Timeline timeline = read(prediction);
    return {.reference_ribbon = ribbon(timeline_, frames_),
            .prediction_ribbon = ribbon(timeline, scored_frames(timeline))};
  }

 private:
  [[nodiscard]] Timeline read(const CaseIndex& prediction) const {
    return static_cast<const PredictedVideos&>(prediction).videos.read(video_);
  }

  [[nodiscard]] std::vector<Phase> phases_of(const Timeline& timeline, const Frames& frames) const {
    const std::vector<Phase> by_spelling = vocabulary_.phases_of(timeline, context_.diagnostics);
    std::vector<Phase> phases;
    phases.reserve(frames.size());
    for (const Timeline::Frame& frame : frames) phases.push_back(by_spelling[frame.spelling]);
    return phases;
  }

  // The predicted frames that answer the reference's. Files with no frame numbers go by position.
  [[nodiscard]] Frames scored_frames(const Timeline& predicted) const {
    const bool by_position = !predicted.indexed || !timeline_.indexed;
    if (by_position && predicted.frames.size() == frames_.size()) return predicted.frames;
    Frames frames = every_nth(predicted.frames, step_);
    constexpr auto kIndex = &Timeline::Frame::index;
    const auto [ours, theirs] = std::ranges::mismatch(frames_, frames, {}, kIndex, kIndex);
    if (ours == frames_.end() && theirs == frames.end()) return frames;

    const bool lacks =
        theirs == frames.end() || (ours != frames_.end() && ours->index < theirs->index);
    const bool sparser = frames.size() > 1 && frames_.size() > 1 &&
                         frames[1].index - frames[0].index > frames_[1].index - frames_[0].index &&
                         frames.size() <= frames_.size() / 2 + 1;
    fail({.code = "frame-mismatch",
          .file = predicted.file_name,
          .place = "case " + video_,
          .message = formatted("The prediction has {} and the reference {}; frame {} is {}.",
                               describe_frames(frames), describe_frames(frames_),
                               lacks ? ours->index : theirs->index, lacks ? "missing" : "surplus"),
          .remedy = sparser
                        ? formatted("Predict every frame, or have the task set frame_step to {}.",
                                    frames[1].index - frames[0].index)
                        : "Predict the reference's frames, under the same numbers."});
  }

  // An invented phase would cost no precision, and so beat a wrong guess. It counts as all of them.
  void add_phases(CaseRow& row, const FrameAgreement& agreement,
                  const std::vector<Phase>& predicted) const {
    std::map<Phase, std::size_t> invented_in;
    std::size_t invented = 0;
    for (const Segment& segment : segments_of(predicted)) {
      if (!vocabulary_.is_invented(segment.phase)) continue;
      invented += segment.end - segment.begin;
      for (std::size_t frame = segment.begin; frame < segment.end; ++frame)
        ++invented_in[phases_[frame]];
    }
    row.tally("invented_phase", invented);
    for (auto [phase, frames] : agreement.by_phase) {
      frames.in_prediction += invented - invented_in[phase];
      frames.in_either += invented - invented_in[phase];
      if (frames.in_reference > 0) add_phase(row, phase, frames);
    }
  }

  void add_phase(CaseRow& row, Phase phase, const PhaseFrames& frames) const {
    const std::string name = vocabulary_.name_of(phase);
    double precision = share(frames.accepted, frames.in_prediction);
    // The original script divides by zero here: it skips 0/0, and caps infinity.
    const bool undivided = boundaries_ == Boundaries::kRelaxedLegacy && frames.in_prediction == 0;
    if (undivided && frames.accepted > 0) precision = 1;
    if (!undivided || frames.accepted > 0) row.add(name, "precision", {precision});
    const double recall = share(frames.accepted, frames.in_reference);
    row.add(name, "recall", {recall});
    row.add(name, "jaccard", {share(frames.accepted, frames.in_either)});
    row.add(name, "f1", {precision > 0 ? 2 * precision * recall / (precision + recall) : 0});
  }

  void add_segments(CaseRow& row, int percent, std::size_t hits, std::size_t predicted) const {
    row.add(kAllClasses, segment_f1_id(percent),
            {static_cast<double>(hits), static_cast<double>(predicted - hits),
             static_cast<double>(segments_.size() - hits)});
  }

  void hint_at_shift(const std::vector<Phase>& predicted, const std::string& source_name) const {
    for (const int shift : {-1, 1}) {
      std::size_t shifted = 0;
      std::size_t right = 0;
      for (std::size_t frame = 0; frame < phases_.size(); ++frame) {
        shifted += predicted[frame] == phases_[frame] + shift;
        right += predicted[frame] == phases_[frame];
      }
      if (share(right, phases_.size()) > 0.2 || share(shifted, phases_.size()) < 0.6) continue;
      context_.diagnostics.hint(
          {.code = "shifted-phases",
           .file = source_name,
           .message = formatted("Most frames of a video have the phase {} the reference's.",
                                shift > 0 ? "after" : "before"),
           .remedy = "Check whether one side numbers the phases from 0 and the other from 1."});
    }
  }

  // Both ribbons are measured in the reference's frame numbers.
  [[nodiscard]] std::vector<PhaseSegment> ribbon(const Timeline& timeline,
                                                 const Frames& frames) const {
    const std::int64_t last = frames_.back().index;
    const std::int64_t end = last + (frames_.size() > 1 ? last - frames_.end()[-2].index : 1);
    std::vector<PhaseSegment> ribbon;
    for (const Segment& segment : segments_of(phases_of(timeline, frames))) {
      const std::string& spelling = timeline.spellings[frames[segment.begin].spelling];
      ribbon.push_back({vocabulary_.name_of(segment.phase, spelling), frames_[segment.begin].index,
                        segment.end < frames_.size() ? frames_[segment.end].index : end});
    }
    return ribbon;
  }

  std::string video_;
  const Timeline& timeline_;
  const Vocabulary& vocabulary_;
  const TaskContext& context_;
  Boundaries boundaries_;
  std::uint32_t step_;
  Frames frames_;
  std::vector<Phase> phases_;
  std::vector<Segment> segments_;
};

}  // namespace

std::unique_ptr<ReferenceCase> load_operation(const std::string& video, const Timeline& timeline,
                                              const Vocabulary& vocabulary,
                                              const TaskContext& context) {
  return std::make_unique<Operation>(video, timeline, vocabulary, context);
}

}  // namespace voxtally::phase
