// The references of a phase task, and how a prediction's frames meet them.

#include <algorithm>

#include "base/format.hpp"
#include "dataset/phase/operation.hpp"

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

extern const KindReader kPhaseReader{"phase",      phase::fits,   phase::open,
                                     phase::check, phase::layout, true};

}  // namespace voxtally
