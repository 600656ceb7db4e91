// From the masks of one case to its row of the case table, under the rules for empty masks.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "measure/surface_distance.hpp"
#include "metrics/case_table.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

struct ClassMasks {
  Grid grid{};
  /// A class that the files name has an entry even where it is empty.
  std::map<std::string, Region> classes{};
  /// Filled where the task scores instances.
  std::vector<Region> instances{};
  Region ignored{};
  /// The labels or names in the files that belong to no class.
  std::set<std::string> strays{};
  /// The classes come from a file each.
  bool file_a_class = false;

  /// Empty where the class has no entry.
  [[nodiscard]] const Region& of(const std::string& class_name) const;
};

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
