// The references of a restoration task, and how a prediction's pictures meet them.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/restoration/pictures.hpp"
#include "io/images/images.hpp"
#include "measure/fidelity.hpp"

namespace voxtally {
namespace restoration {
namespace {

struct Pictures : CaseIndex {
  CaseFiles files{};
};

struct Fidelity {
  double psnr_db = 0;
  double ssim = 0;
};

class Video : public ReferenceCase {
 public:
  Video(std::string id, const std::vector<CaseFile>& frames, const TaskContext& context)
      : id_(std::move(id)), frames_(frames), context_(context) {}

  // A video is too large to keep decoded, so its frames are read again for each prediction.
  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    const std::vector<const File*> predicted = matching_frames(prediction);
    std::vector<Fidelity> scores(frames_.size());
    Diagnostics unreadable;
    context_.pool.for_each(frames_.size(), [&](std::size_t frame) {
      unreadable.attempt([&] { scores[frame] = measure(frames_[frame].file, *predicted[frame]); });
    });
    unreadable.throw_if_errors();
    Fidelity sum;
    for (const Fidelity& frame : scores) sum = {sum.psnr_db + frame.psnr_db, sum.ssim + frame.ssim};
    const auto count = static_cast<double>(scores.size());
    return row_of({sum.psnr_db / count, sum.ssim / count});
  }

  [[nodiscard]] CaseRow score_missing(MissingPolicy /*policy*/) const override {
    return row_of({.psnr_db = 0, .ssim = -1});
  }

  // A video shows its middle frame.
  [[nodiscard]] CaseView view(const CaseIndex& prediction) const override {
    const std::size_t frame = frames_.size() / 2;
    auto pair = read_pair(frames_[frame].file, *matching_frames(prediction)[frame], context_.pool);
    return {.reference_picture = std::move(pair[0]), .prediction_picture = std::move(pair[1])};
  }

 private:
  [[nodiscard]] std::vector<const File*> matching_frames(const CaseIndex& prediction) const {
    std::map<std::string_view, const File*> unused;
    for (const CaseFile& frame : static_cast<const Pictures&>(prediction).files.at(id_)) {
      unused[frame.part] = &frame.file;
    }
    std::vector<const File*> matched;
    std::vector<std::string> missing;
    for (const CaseFile& frame : frames_) {
      if (const auto found = unused.extract(frame.part)) {
        matched.push_back(found.mapped());
      } else {
        missing.push_back(frame.part);
      }
    }
    Problem problem{.file = prediction.name, .place = "case " + id_};
    if (!missing.empty()) {
      problem.code = "missing-frames";
      problem.message = formatted("There is no picture for {} of {}: {}.", missing.size(),
                                  counted(frames_.size(), "frame"), list_some(missing));
      problem.remedy = "Give one picture for each reference frame, under the same name.";
      fail(problem);
    }
    if (!unused.empty()) {
      problem.code = "surplus-frames";
      problem.message = formatted("The reference lacks {}, such as {}. They are not scored.",
                                  counted(unused.size(), "frame"), unused.begin()->first);
      context_.diagnostics.warn(problem);
    }
    return matched;
  }

  [[nodiscard]] Fidelity measure(const File& reference_file, const File& prediction_file) const {
    const auto [reference, prediction] = read_pair(reference_file, prediction_file, context_.pool);
    Fidelity fidelity{.psnr_db = psnr_db(reference, prediction)};
    if (!context_.spec.wants("ssim")) return fidelity;
    const SsimWindow window = context_.spec.options.word("ssim") == "uniform"
                                  ? SsimWindow::kUniform
                                  : SsimWindow::kGaussian;
    if (std::min(reference.width, reference.height) < window_size(window)) {
      fail({.code = "picture-too-small",
            .file = reference_file.name,
            .message = formatted("The picture is {}×{}, smaller than SSIM's window of {} pixels.",
                                 reference.width, reference.height, window_size(window)),
            .remedy = "Use larger pictures, or ask for psnr alone."});
    }
    fidelity.ssim = ssim(reference, prediction, window);
    return fidelity;
  }

  [[nodiscard]] CaseRow row_of(const Fidelity& fidelity) const {
    CaseRow row;
    row.add(kAllClasses, "psnr", {fidelity.psnr_db});
    if (context_.spec.wants("ssim")) row.add(kAllClasses, "ssim", {fidelity.ssim});
    return row;
  }

  std::string id_;
  const std::vector<CaseFile>& frames_;
  const TaskContext& context_;
};

class PictureReference : public Reference {
 public:
  PictureReference(const Source& source, const TaskContext& context)
      : context_(context),
        videos_(folders_are_videos(source, context.spec)),
        files_(index_pictures(source, videos_, context.diagnostics)) {
    describe_side(*this, source, files_);
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    auto side = std::make_unique<Pictures>();
    side->files = index_pictures(source, videos_, context_.diagnostics);
    if (!videos_) adopt_only_case(side->files, source, *this);
    describe_side(*side, source, side->files);
    return side;
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    return std::make_unique<Video>(case_id, files_.at(case_id), context_);
  }

 private:
  const TaskContext& context_;
  bool videos_;
  CaseFiles files_;
};

Fit fits(const Source& reference, const Source& /*prediction*/) {
  return holds_photographs(reference) ? Fit::kLikely : Fit::kNo;
}

std::unique_ptr<Reference> open(const Source& source, const TaskContext& context) {
  return std::make_unique<PictureReference>(source, context);
}

std::vector<std::string> check(const Source& source, const TaskContext& context) {
  const bool videos = folders_are_videos(source, context.spec);
  CaseIndex side;
  describe_side(side, source, index_pictures(source, videos, context.diagnostics));
  context.pool.for_each(side.inputs.size(), [&](std::size_t index) {
    context.diagnostics.attempt([&] { read_picture(side.inputs[index].file); });
  });
  return side.case_ids;
}

std::string layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  const std::string& unit = spec.options.word("case");
  std::string example;
  for (const std::string& id : case_ids) {
    example += unit == "folder" ? formatted("{}/<frame>.png\n", id) : id + ".png\n";
  }
  return unit == "auto" ? example + "or, for videos, <case>/<frame>.png\n" : example;
}

}  // namespace
}  // namespace restoration

extern const KindReader kRestorationReader{"restoration", restoration::fits, restoration::open,
                                           restoration::check, restoration::layout};

}  // namespace voxtally
