// The files of a restoration task: a picture a case, or a folder of frames a video.

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/exports.hpp"
#include "dataset/pairing.hpp"
#include "dataset/restoration/photographs.hpp"
#include "io/files/paths.hpp"
#include "io/images/images.hpp"
#include "tasks/restoration/picture_scores.hpp"

namespace voxtally {
namespace restoration {
namespace {

std::optional<std::string> picture_stem(std::string_view path) {
  return may_hold_picture(path) ? image_stem(path) : std::nullopt;
}

// Many programs save a grey picture with three equal channels.
void merge_equal_channels(Picture& picture) {
  const std::size_t plane = std::size_t{picture.width} * picture.height;
  if (!std::equal(picture.samples.begin() + plane, picture.samples.end(),
                  picture.samples.begin())) {
    return;
  }
  picture.channels = 1;
  picture.samples.resize(plane);
}

std::string describe_picture(const Picture& picture) {
  return formatted("{} wide and {} high, in {}-bit {}", picture.width, picture.height,
                   picture.peak == 255 ? 8 : 16, picture.channels == 1 ? "grey" : "colour");
}

// The reference, then the prediction. Throws an Error where they differ in size, depth or colour.
std::array<Picture, 2> read_pair(const File& reference, const File& prediction) {
  std::array pair{read_picture(reference), read_picture(prediction)};
  if (pair[0].channels != pair[1].channels) std::ranges::for_each(pair, merge_equal_channels);
  if (const std::string expected = describe_picture(pair[0]), found = describe_picture(pair[1]);
      found != expected) {
    fail({.code = "picture-mismatch",
          .file = prediction.name,
          .message = formatted("The picture is {}; its reference is {}.", found, expected),
          .remedy = "Save it with the reference's size, bit depth and colours."});
  }
  return pair;
}

// Folders are videos if several hold pictures.
void settle_layout(const Source& source, ResolvedTask& task) {
  std::set<std::string> folders;
  for (const File& file : source.files) {
    if (picture_stem(file.path)) folders.insert(file.path.substr(0, file.path.rfind('/') + 1));
  }
  task.settle("case", std::string(folders.size() > 1 ? "folder" : "file"));
}

CaseIndex index_pictures(const Source& source, const ReadContext& context,
                         const CaseIndex* reference = nullptr) {
  const bool videos = context.task.options.word("case") == "folder";
  CaseFiles cases = index_case_files(
      source, picture_stem, context.diagnostics, [videos](const File&) { return videos; },
      ImageUse::kPictures);
  if (reference != nullptr) adopt_case_ids(cases, source, *reference, context.diagnostics);
  CaseIndex side;
  side.set_files(source, std::move(cases));
  return side;
}

std::vector<std::string> frame_names(std::span<const CaseFile> frames) {
  std::vector<std::string> names;
  for (const CaseFile& frame : frames) names.push_back(frame.part);
  return names;
}

// A video is too large to keep decoded, so a case is its id and is read for each prediction.
class PictureReference : public TypedReference<CaseIndex, std::string> {
 public:
  PictureReference(const Source& source, const ReadContext& context) : TypedReference(context) {
    settle_layout(source, task);
    CaseIndex::operator=(index_pictures(source, *this));
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return std::make_unique<CaseIndex>(index_pictures(source, *this, this));
  }

 private:
  [[nodiscard]] std::string decode(const std::string& id) const override { return id; }

  [[nodiscard]] CaseRow score(const std::string& id, const CaseIndex& prediction) const override {
    const std::vector<const File*> predicted = matching_frames(id, prediction);
    std::vector<Fidelity> scores(predicted.size());
    read_each(pool, scores.size(), [&](std::size_t frame) {
      const File& file = files.at(id)[frame].file;
      const auto pair = read_pair(file, *predicted[frame]);
      scores[frame] = measure_pictures(task, pair[0], pair[1], file.name);
    });
    return mean_over_frames(task, scores);
  }

  [[nodiscard]] CaseRow score_missing(const std::string& /*id*/) const override {
    return mean_over_frames(task, {Fidelity{}});
  }

  // A video shows its middle frame.
  [[nodiscard]] CaseView view(const std::string& id, const CaseIndex& prediction) const override {
    const std::size_t frame = files.at(id).size() / 2;
    auto pair = read_pair(files.at(id)[frame].file, *matching_frames(id, prediction)[frame]);
    return {.reference_picture = std::move(pair[0]), .prediction_picture = std::move(pair[1])};
  }

  [[nodiscard]] std::vector<const File*> matching_frames(const std::string& id,
                                                         const CaseIndex& prediction) const {
    const Pairing pairing =
        pair_cases(frame_names(files.at(id)), frame_names(prediction.files.at(id)), prediction.name,
                   diagnostics);
    std::map<std::string_view, const File*> unused;
    for (const CaseFile& frame : prediction.files.at(id)) {
      unused[pairing.id_of(frame.part)] = &frame.file;
    }
    std::vector<const File*> matched;
    std::vector<std::string> missing;
    for (const CaseFile& frame : files.at(id)) {
      if (const auto found = unused.extract(frame.part)) {
        matched.push_back(found.mapped());
      } else {
        missing.push_back(frame.part);
      }
    }
    Problem problem{.file = prediction.name, .place = "case " + id};
    if (!missing.empty()) {
      problem.code = "missing-frames";
      problem.message = formatted("There is no picture for {} of {}: {}.", missing.size(),
                                  counted(files.at(id).size(), "frame"), list_some(missing));
      problem.remedy = "Give one picture for each reference frame, under the same name.";
      fail(problem);
    }
    if (!unused.empty()) {
      problem.code = "surplus-frames";
      problem.message = formatted("The reference lacks {}, such as {}. They are not scored.",
                                  counted(unused.size(), "frame"), unused.begin()->first);
      diagnostics.warn(problem);
    }
    return matched;
  }
};

Fit fits(const Source& reference) {
  if (is_export_of_masks(reference)) return Fit::kNo;
  int tries = 3;  // A video may open with black frames.
  Fit best = Fit::kNo;
  const std::set<std::string> side = side_images(reference, ImageUse::kMasks);
  for (const File& file : reference.files) {
    if (!picture_stem(file.path) || side.contains(file.path)) continue;
    Diagnostics().attempt([&] { best = std::max(best, fit_as_photograph(read_picture(file))); });
    if (best == Fit::kLikely || --tries == 0) break;
  }
  return best;
}

std::vector<std::string> check(const Source& source, ReadContext context) {
  settle_layout(source, context.task);
  const CaseIndex side = index_pictures(source, context, context.listed);
  attempt_each(context.pool, side.inputs.size(), context.diagnostics,
               [&](std::size_t index) { read_picture(side.inputs[index].file); });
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

extern const KindReader kRestorationReader{"restoration", restoration::fits,
                                           open_as<restoration::PictureReference>,
                                           restoration::check, restoration::layout};

}  // namespace voxtally
