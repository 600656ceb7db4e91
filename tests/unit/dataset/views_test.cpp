// What opened references settle, and what they give the case viewer and the plots.
#include <gtest/gtest.h>

#include "base/format.hpp"
#include "dataset/evaluate.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

struct Comparison {
  Comparison(const char* kind, const char* file, const std::string& truth, const std::string& guess)
      : spec(default_spec(task_kind(kind))),
        references(memory_source("truth", {{file, truth}})),
        predictions(memory_source("guess", {{file, guess}})),
        reference(open_reference(references, context)),
        prediction(reference->open_prediction(predictions)) {}

  [[nodiscard]] CaseView view() const { return reference->load("a")->view(*prediction); }

  TaskSpec spec;
  ThreadPool pool;
  Diagnostics diagnostics;
  TaskContext context{spec, pool, diagnostics};
  Source references;
  Source predictions;
  std::unique_ptr<Reference> reference;
  std::unique_ptr<CaseIndex> prediction;
};

// One row of voxels, a digit each.
std::string volume(std::string digits) {
  for (char& digit : digits) digit -= '0';
  return formatted("NRRD0004\ntype: uchar\ndimension: 3\nsizes: {} 1 1\nencoding: raw\n\n{}",
                   digits.size(), digits);
}

Comparison two_lesions() {
  return {"detection", "a.nrrd", volume("1110011000"), volume("0330000050")};
}

TEST(DetectionView, ShowsWholeLesionsByOutcome) {
  const ClassOverlay overlay = two_lesions().view().overlays.at(0);
  EXPECT_EQ(overlay.hit, (Region{{0, 0, 3}}));
  EXPECT_EQ(overlay.missed, (Region{{0, 5, 7}}));
  EXPECT_EQ(overlay.false_positive, (Region{{0, 8, 9}}));
}

TEST(ResolvedTask, KnowsWhereEachSettingCameFrom) {
  TaskSpec spec = default_spec(task_kind("restoration"));
  const Source frames = memory_source("truth", {{"a/1.png", ""}, {"b/2.png", ""}});
  ThreadPool pool;
  Diagnostics diagnostics;
  const TaskContext context{spec, pool, diagnostics};
  const auto videos = open_reference(frames, context);
  EXPECT_EQ(videos->task.options.word("case"), "folder");
  EXPECT_EQ(videos->task.origin("case"), Origin::kFiles);
  EXPECT_EQ(videos->task.origin("ssim"), Origin::kDefault);

  spec.options.values["case"] = std::string("file");
  const auto pictures = open_reference(frames, context);
  EXPECT_EQ(pictures->task.origin("case"), Origin::kDeclared);
  EXPECT_EQ(pictures->case_ids, (std::vector<std::string>{"1", "2"}));
}

TEST(DetectionFigures, TraceTheFrocCurve) {
  const Comparison scan = two_lesions();
  const CaseIndex* run = scan.prediction.get();
  const CaseTable table = evaluate(*scan.reference, {&run, 1}, scan.context).front();
  const Curve froc = task_kind("detection").figures(scan.spec, table).curves.at(0);
  EXPECT_EQ(froc.type, "froc");
  EXPECT_EQ(froc.points, (Points{{0, 0}, {1, 0}, {1, 0.5}}));
}

std::string spelt(const std::vector<PhaseSegment>& ribbon) {
  std::string all;
  for (const auto& [name, begin, end] : ribbon) all += formatted("{} {}-{};", name, begin, end);
  return all;
}

TEST(PhaseView, DrawsBothRibbonsInTheReferencesFramesAndNames) {
  const CaseView view =
      Comparison("phase", "a.txt", "0\tcut\n25\tcut\n50\tsew\n", "CUT\nidle\nsew\n").view();
  EXPECT_EQ(spelt(view.reference_ribbon), "cut 0-50;sew 50-75;");
  EXPECT_EQ(spelt(view.prediction_ribbon), "cut 0-25;idle 25-50;sew 50-75;");
}

}  // namespace
}  // namespace voxtally
