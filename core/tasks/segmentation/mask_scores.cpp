#include "tasks/segmentation/mask_scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "measure/matching.hpp"
#include "metrics/estimators.hpp"
#include "tasks/segmentation/lengths.hpp"

namespace voxtally {
namespace {

constexpr double kCubicMillimetresInMillilitre = 1000;

struct ClassScores {
  /// Voxels that were found, wrongly added and missed.
  std::array<double, 3> confusion{};
  SurfaceScores surfaces{};
  double volume_error_voxels = 0;

  [[nodiscard]] double reference() const {
    return confusion[kTruePositive] + confusion[kFalseNegative];
  }
  [[nodiscard]] double prediction() const {
    return confusion[kTruePositive] + confusion[kFalsePositive];
  }
};

bool has_surfaces(const Grid& grid, const MaskRules& rules) {
  return rules.surfaces && !grid.is_sheared();
}

CaseRow row_on(const Grid& grid, const MaskRules& rules) {
  CaseRow row;
  if (rules.lengths && !grid.has_spacing) row.tally(kInPixels);
  if (rules.surfaces && grid.is_sheared()) row.tally(kSheared);
  return row;
}

SurfaceScores worst_surfaces(const ClassMasks& reference) {
  const double far = reference.diagonal_mm.value_or(reference.grid.diagonal_mm());
  return {.nsd = 0, .hd_mm = far, .hd95_mm = far, .assd_mm = far, .masd_mm = far};
}

std::array<double, 3> confusion_of(const Region& reference, const Region& prediction) {
  const auto shared = static_cast<double>(shared_voxel_count(reference, prediction));
  return {shared, static_cast<double>(voxel_count(prediction)) - shared,
          static_cast<double>(voxel_count(reference)) - shared};
}

ClassScores measure_class(const ClassMasks& truth, const Region& prediction,
                          const std::string& name, const MaskRules& rules) {
  const Grid& grid = truth.grid;
  const Region& reference = truth.of(name);
  ClassScores scores{confusion_of(reference, prediction), worst_surfaces(truth)};
  if (has_surfaces(grid, rules) && !reference.empty() && !prediction.empty()) {
    scores.surfaces = measure_surfaces(grid, reference, prediction, rules.convention,
                                       rules.task.tolerance_mm(name));
  }
  scores.volume_error_voxels = std::abs(scores.prediction() - scores.reference());
  return scores;
}

// These keep EndoVis's own rules for empty masks, whatever the task's are.
void add_endovis(CaseRow& row, const std::string& name, const ClassScores& scores) {
  const double iou = jaccard_index(scores.confusion);
  if (scores.reference() > 0) row.add(name, "iou_of_present", {iou});
  if (scores.reference() + scores.prediction() > 0) row.add(name, "iou_of_either", {iou});
}

void add_class(CaseRow& row, const std::string& name, ClassScores scores, const Grid& grid,
               const MaskRules& rules) {
  if (rules.volumes) add_endovis(row, name, scores);
  const bool present = scores.reference() > 0;
  const bool both_empty = !present && scores.prediction() == 0;
  if (!present && !both_empty) row.tally("empty_reference");
  if (present && scores.prediction() == 0) row.tally("empty_prediction");
  if (both_empty ? !rules.both_empty_is_best : !present && rules.skip_empty_reference) return;
  if (both_empty) scores.surfaces = {.nsd = 1};

  row.add(name, "dice", {both_empty ? 1 : f1_score(scores.confusion)});
  row.add(name, "iou", {both_empty ? 1 : jaccard_index(scores.confusion)});
  if (rules.counts) row.add(name, "voxels", scores.confusion);
  if (rules.pools_volumes) {
    std::array<double, 3> overlap_mm3 = scores.confusion;
    for (double& part : overlap_mm3) part *= grid.voxel_volume_mm3();
    row.add(name, "overlap_mm3", overlap_mm3);
  }
  if (present) row.add(name, "missed", {scores.confusion[kTruePositive] == 0 ? 1.0 : 0.0});
  if (has_surfaces(grid, rules)) {
    row.add(name, "nsd", {scores.surfaces.nsd});
    row.add(name, "hd", {scores.surfaces.hd_mm});
    row.add(name, "hd95", {scores.surfaces.hd95_mm});
    row.add(name, "assd", {scores.surfaces.assd_mm});
    row.add(name, "masd", {scores.surfaces.masd_mm});
  }
  if (rules.volumes && grid.dimensions == 3 && grid.has_spacing) {
    const double voxel_ml = grid.voxel_volume_mm3() / kCubicMillimetresInMillilitre;
    row.add(name, "reference_ml", {scores.reference() * voxel_ml});
    row.add(name, "prediction_ml", {scores.prediction() * voxel_ml});
    row.add(name, "volume_error_ml", {scores.volume_error_voxels * voxel_ml});
  }
}

void add_instances(CaseRow& row, const std::string& name, std::size_t references,
                   std::size_t predictions, std::array<double, 2> sums, const MaskRules& rules) {
  const auto count = static_cast<double>(std::max(references, predictions));
  if (count == 0 ? !rules.both_empty_is_best : references == 0 && rules.skip_empty_reference)
    return;
  row.add(name, "instance_dice", {count == 0 ? 1 : sums[0] / count});
  if (rules.surfaces) row.add(name, "instance_nsd", {count == 0 ? 1 : sums[1] / count});
}

/// The sums of Dice and of NSD over the pairs that give the largest sum of Dice.
std::array<double, 2> matched_sums(const ClassMasks& reference, const ClassMasks& prediction,
                                   const std::string& name, const MaskRules& rules) {
  std::vector<Candidate> candidates;
  for (std::size_t left = 0; left < reference.instances.size(); ++left) {
    for (std::size_t right = 0; right < prediction.instances.size(); ++right) {
      const Region& first = reference.instances[left];
      const Region& second = prediction.instances[right];
      if (first.back().row < second.front().row || second.back().row < first.front().row) continue;
      const double dice = dice_of(first, second);
      if (dice > 0) candidates.push_back({left, right, dice});
    }
  }
  std::array<double, 2> sums{};
  for (const auto& [left, right] : best_matching(candidates)) {
    const Region& first = reference.instances[left];
    const Region& second = prediction.instances[right];
    sums[0] += dice_of(first, second);
    if (!has_surfaces(reference.grid, rules)) continue;
    sums[1] += measure_surfaces(reference.grid, first, second, rules.convention,
                                rules.task.tolerance_mm(name))
                   .nsd;
  }
  return sums;
}

std::vector<std::string> classes_of(const ClassMasks& reference, const ClassMasks& prediction,
                                    const MaskRules& rules) {
  if (rules.task.origin("classes") == Origin::kDeclared) return rules.task.scored_classes;
  std::set<std::string> names;
  if (rules.both_empty_is_best)
    names.insert(rules.task.scored_classes.begin(), rules.task.scored_classes.end());
  for (const auto& [name, region] : reference.classes) names.insert(name);
  for (const auto& [name, region] : prediction.classes) names.insert(name);
  return {names.begin(), names.end()};
}

}  // namespace

const Region& ClassMasks::of(const std::string& class_name) const {
  static const Region empty;
  const auto found = classes.find(class_name);
  return found == classes.end() ? empty : found->second;
}

void ClassMasks::remove(const Region& voxels) {
  if (voxels.empty()) return;
  for (auto& [name, region] : classes) region = subtract(region, voxels);
  for (Region& instance : instances) instance = subtract(instance, voxels);
  std::erase_if(instances, [](const Region& instance) { return instance.empty(); });
}

MaskRules::MaskRules(const ResolvedTask& resolved)
    : task(resolved),
      convention(task.options.word("surface") == "surfel"  ? SurfaceConvention::kSurfel
                 : task.options.word("surface") == "voxel" ? SurfaceConvention::kVoxel
                                                           : SurfaceConvention::kPooled),
      surfaces(task.needs(kSurfaces)),
      lengths(task.needs(kSpacing) || task.options.word("averaging") == "pooled_volume"),
      volumes(surfaces || task.needs(kVolumes)),
      counts(volumes || task.options.word("averaging") == "pooled"),
      pools_volumes(task.options.word("averaging") == "pooled_volume"),
      instances(task.options.flag("instances")),
      skip_empty_reference(task.options.word("empty_reference") == "skip"),
      both_empty_is_best(task.options.word("both_empty") == "best" && !skip_empty_reference) {
  const std::vector<double>& shape = task.options.numbers("shape");
  const auto is_whole = [](double number) { return std::trunc(number) == number; };
  if (!shape.empty() && (shape.size() != 2 || !std::ranges::all_of(shape, is_whole))) {
    fail_option("The shape is not two whole numbers.",
                "Give the height and width, such as 256x256.");
  }
  const double dimensions = task.options.number("dimensions");
  if (dimensions == 1 || !is_whole(dimensions) || !is_whole(task.options.number("rle_base"))) {
    fail_option("The option dimensions or rle_base has no meaning.", "Give 2 or 3, and 0 or 1.");
  }
  if (task.options.flag("instances") && task.classes.size() > 1) {
    fail_option("Instances are scored for one class.", "Make a task for each class.");
  }
  if (task.of_benchmark && needs_class_list()) {
    fail_option("The policies 'worst' and 'best' score absent classes, and none are declared.",
                "List the task's classes.");
  }
}

bool MaskRules::needs_class_list() const {
  return task.classes.empty() && (task.missing == MissingPolicy::kWorst || both_empty_is_best);
}

double dice_of(const Region& reference, const Region& prediction) {
  if (reference.empty() && prediction.empty()) return 1;
  return f1_score(confusion_of(reference, prediction));
}

CaseRow score_masks(const ClassMasks& reference, const ClassMasks& prediction,
                    const MaskRules& rules, ThreadPool& pool) {
  const std::vector<std::string> names = classes_of(reference, prediction, rules);
  const std::vector<ClassScores> scores = pool.map(names.size(), [&](std::size_t index) {
    const std::string& name = names[index];
    return measure_class(reference, prediction.of(name), name, rules);
  });
  CaseRow row = row_on(reference.grid, rules);
  for (std::size_t index = 0; index < names.size(); ++index) {
    add_class(row, names[index], scores[index], reference.grid, rules);
  }
  if (rules.instances && !names.empty()) {
    add_instances(row, names.front(), reference.instances.size(), prediction.instances.size(),
                  matched_sums(reference, prediction, names.front(), rules), rules);
  }
  return row;
}

CaseRow worst_mask_scores(const ClassMasks& reference, const MaskRules& rules) {
  const auto scored =
      static_cast<double>(reference.grid.voxel_count() - voxel_count(reference.ignored));
  CaseRow row = row_on(reference.grid, rules);
  for (const std::string& name : rules.task.scored_classes) {
    const auto inside = static_cast<double>(voxel_count(reference.of(name)));
    const ClassScores complement{
        {0, scored - inside, inside}, worst_surfaces(reference), std::max(inside, scored - inside)};
    add_class(row, name, complement, reference.grid, rules);
    if (rules.instances) add_instances(row, name, reference.instances.size(), 1, {}, rules);
  }
  return row;
}

CaseView view_masks(const ClassMasks& reference, const ClassMasks& prediction,
                    const MaskRules& rules) {
  std::vector<std::string> names = classes_of(reference, prediction, rules);
  std::ranges::sort(names, numbers_first);
  CaseView view{.grid = reference.grid};
  for (const std::string& name : names) {
    const Region& truth = reference.of(name);
    const Region& predicted = prediction.of(name);
    if (truth.empty() && predicted.empty()) continue;
    view.overlays.push_back({name, intersect(truth, predicted), subtract(predicted, truth),
                             subtract(truth, predicted)});
    if (truth.empty() || predicted.empty()) continue;
    if (view.grid.is_sheared() || view.grid.is_spacing_disputed()) continue;
    const SurfaceScores surfaces = measure_surfaces(view.grid, truth, predicted, rules.convention,
                                                    rules.task.tolerance_mm(name));
    view.overlays.back().worst_voxel = surfaces.worst_voxel;
    view.overlays.back().worst_distance_mm = surfaces.hd_mm;
  }
  return view;
}

}  // namespace voxtally
