// The references of a phase task, and how a prediction's frames meet them.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/find_case.hpp"
#include "dataset/phase/timeline.hpp"

namespace voxtally {
namespace phase {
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

std::vector<Timeline> read_videos(const Videos& videos, ThreadPool& pool) {
  std::vector<Timeline> all(videos.case_ids.size());
  read_each(pool, all.size(), [&](std::size_t at) { all[at] = videos.read(videos.case_ids[at]); });
  return all;
}

std::set<std::string> spellings_in(const std::vector<Timeline>& videos) {
  std::set<std::string> all;
  for (const Timeline& video : videos) all.insert(video.spellings.begin(), video.spellings.end());
  return all;
}

// A reference with its scored frames and their phases.
struct Video {
  std::string id;
  const Timeline& timeline;
  Frames frames;
  std::vector<Phase> phases{};
};

// The references are read at once, since together they decide what the phases are.
class PhaseReference : public TypedReference<Videos, Video> {
 public:
  PhaseReference(const Videos& videos, const ReadContext& context)
      : TypedReference(context),
        timelines_(read_videos(videos, pool)),
        vocabulary_(task, spellings_in(timelines_)) {
    CaseIndex::operator=(videos);
    task.settle_classes(vocabulary_.classes());
    if (task.options.word("boundaries") != "strict" && !vocabulary_.ordered()) {
      fail({.code = "unordered-phases",
            .file = name,
            .message = "Relaxed boundaries need the order of the phases, which names do not give.",
            .remedy = "Number the phases, or list them in order as a benchmark's classes."});
    }
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return std::make_unique<Videos>(source, diagnostics, this);
  }

 private:
  [[nodiscard]] Video decode(const std::string& id) const override {
    const Timeline& timeline = timelines_[find_case(case_ids, id).value()];
    Video video{id, timeline, every_nth(timeline.frames, step())};
    video.phases = phases_of(timeline, video.frames);
    if (video.frames.empty()) {
      fail({.code = "no-frames",
            .file = timeline.file_name,
            .message = formatted("No frame's number is a multiple of frame_step, {}.", step()),
            .remedy = "Number the frames from 0, or change frame_step."});
    }
    const std::size_t segments = segments_of(video.phases).size();
    if (segments <= kMostReferenceSegments) return video;
    fail({.code = "too-many-phases",
          .file = timeline.file_name,
          .message = formatted("The reference has {} segments; the limit is {} a video.", segments,
                               kMostReferenceSegments),
          .remedy = "Check that this is the reference, or split the video."});
  }

  [[nodiscard]] CaseRow score(const Video& video, const Videos& prediction) const override {
    const Timeline timeline = prediction.read(video.id);
    const std::vector<Phase> predicted = phases_of(timeline, scored_frames(video, timeline));
    if (hints) hint_at_shift(video.phases, predicted, prediction.name);
    return score_phases(task, vocabulary_.phases(), video.phases, predicted);
  }

  [[nodiscard]] CaseRow score_missing(const Video& video) const override {
    return worst_phase_scores(vocabulary_.phases(), video.phases);
  }

  [[nodiscard]] CaseView view(const Video& video, const Videos& prediction) const override {
    const Timeline timeline = prediction.read(video.id);
    return {.reference_ribbon = ribbon(video.frames, video.timeline, video.frames),
            .prediction_ribbon = ribbon(video.frames, timeline, scored_frames(video, timeline))};
  }

  [[nodiscard]] std::uint32_t step() const {
    return static_cast<std::uint32_t>(task.options.number("frame_step"));
  }

  [[nodiscard]] std::vector<Phase> phases_of(const Timeline& timeline, const Frames& scored) const {
    const std::vector<Phase> by_spelling = vocabulary_.phases_of(timeline, diagnostics);
    std::vector<Phase> phases;
    phases.reserve(scored.size());
    for (const Timeline::Frame& frame : scored) phases.push_back(by_spelling[frame.spelling]);
    return phases;
  }

  // The predicted frames that answer the reference's. Files with no frame numbers go by position.
  [[nodiscard]] Frames scored_frames(const Video& video, const Timeline& predicted) const {
    const Frames& wanted = video.frames;
    const bool by_position = !predicted.indexed || !video.timeline.indexed;
    if (by_position && predicted.frames.size() == wanted.size()) return predicted.frames;
    Frames found = every_nth(predicted.frames, step());
    constexpr auto kIndex = &Timeline::Frame::index;
    const auto [ours, theirs] = std::ranges::mismatch(wanted, found, {}, kIndex, kIndex);
    if (ours == wanted.end() && theirs == found.end()) return found;

    const bool lacks =
        theirs == found.end() || (ours != wanted.end() && ours->index < theirs->index);
    const bool sparser = found.size() > 1 && wanted.size() > 1 &&
                         found[1].index - found[0].index > wanted[1].index - wanted[0].index &&
                         found.size() <= wanted.size() / 2 + 1;
    fail({.code = "frame-mismatch",
          .file = predicted.file_name,
          .place = "case " + video.id,
          .message = formatted("The prediction has {} and the reference {}; frame {} is {}.",
                               describe_frames(found), describe_frames(wanted),
                               lacks ? ours->index : theirs->index, lacks ? "missing" : "surplus"),
          .remedy = sparser
                        ? formatted("Predict every frame, or have the task set frame_step to {}.",
                                    found[1].index - found[0].index)
                        : "Predict the reference's frames, under the same numbers."});
  }

  void hint_at_shift(std::span<const Phase> reference, std::span<const Phase> predicted,
                     const std::string& source_name) const {
    for (const int shift : {-1, 1}) {
      std::size_t shifted = 0;
      std::size_t right = 0;
      for (std::size_t frame = 0; frame < reference.size(); ++frame) {
        shifted += predicted[frame] == reference[frame] + shift;
        right += predicted[frame] == reference[frame];
      }
      // At most a fifth of the frames are right, and the shift would put three fifths right.
      if (5 * right > reference.size() || 5 * shifted < 3 * reference.size()) continue;
      diagnostics.hint(
          {.code = "shifted-phases",
           .file = source_name,
           .message = formatted("Most frames of a video have the phase {} the reference's.",
                                shift > 0 ? "after" : "before"),
           .remedy = "Check whether one side numbers the phases from 0 and the other from 1."});
    }
  }

  // Both ribbons are measured in the reference's frame numbers.
  [[nodiscard]] std::vector<PhaseSegment> ribbon(const Frames& reference, const Timeline& timeline,
                                                 const Frames& scored) const {
    const std::int64_t last = reference.back().index;
    const std::int64_t past = last + (reference.size() > 1 ? last - reference.end()[-2].index : 1);
    const std::map<Phase, std::string>& names = vocabulary_.phases().names;
    std::vector<PhaseSegment> segments;
    for (const auto& [phase, begin, end] : segments_of(phases_of(timeline, scored))) {
      const std::string& spelling = timeline.spellings[scored[begin].spelling];
      segments.push_back({names.contains(phase) ? names.at(phase) : spelling,
                          reference[begin].index,
                          end < reference.size() ? reference[end].index : past});
    }
    return segments;
  }

  std::vector<Timeline> timelines_;
  Vocabulary vocabulary_;
};

Fit fits(const Source& reference) { return holds_timelines(reference) ? Fit::kLikely : Fit::kNo; }

std::unique_ptr<Reference> open(const Source& source, const ReadContext& context) {
  return phase_reference(Videos(source, context.diagnostics), context);
}

std::vector<std::string> check(const Source& source, ReadContext context) {
  const Videos videos(source, context.diagnostics, context.listed);
  const Vocabulary vocabulary(context.task, {});
  attempt_each(context.pool, videos.case_ids.size(), context.diagnostics, [&](std::size_t index) {
    const Timeline timeline = videos.read(videos.case_ids[index]);
    if (!context.task.classes.empty()) (void)vocabulary.phases_of(timeline, context.diagnostics);
  });
  return videos.case_ids;
}

std::string layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  std::string example;
  for (const std::string& id : case_ids) example += id + ".txt\n";
  const std::string first = spec.classes.empty() ? "0" : spec.classes.front().name;
  return example + formatted("\neach with a line a frame:\nFrame\tPhase\n0\t{0}\n{1}\t{0}\n", first,
                             spec.options.number("frame_step"));
}

}  // namespace

std::unique_ptr<Reference> phase_reference(const Videos& videos, const ReadContext& context) {
  return std::make_unique<PhaseReference>(videos, context);
}

}  // namespace phase

extern const KindReader kPhaseReader{"phase",      phase::fits,   phase::open,
                                     phase::check, phase::layout, true};

}  // namespace voxtally
