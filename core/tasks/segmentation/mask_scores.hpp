// From the masks of one case to its row of the case table, under the rules for empty masks.
#pragma once

#include "measure/surface_distance.hpp"
#include "tasks/segmentation/mask_set.hpp"

namespace voxtally {

/// What a task asks of every case, worked out once.
struct MaskRules {
  explicit MaskRules(const TaskSpec& task);

  [[nodiscard]] double tolerance_mm(const std::string& class_name) const;

  const TaskSpec& spec;
  SurfaceConvention convention;
  bool surfaces;
  bool overlap_only;
  bool counts;
  bool instances;
  bool skip_empty_reference;
  bool both_empty_is_best;
};

/// Both are on one grid, and the ignored voxels are gone from them.
CaseRow score_masks(const ClassMasks& reference, const ClassMasks& prediction,
                    const MaskRules& rules, ThreadPool& pool);

/// A row that no prediction can fall below.
CaseRow worst_mask_scores(const ClassMasks& reference, const MaskRules& rules);

/// 1 for two empty regions.
double dice_of(const Region& reference, const Region& prediction);

}  // namespace voxtally
