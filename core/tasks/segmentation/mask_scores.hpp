// From the masks of one case to its row of the case table, under the rules for empty masks.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/thread_pool.hpp"
#include "measure/surface_distance.hpp"
#include "metrics/case_table.hpp"
#include "tasks/case_view.hpp"
#include "tasks/resolved_task.hpp"

namespace voxtally {

/// Dice and IoU are always measured. These add the voxel counts with what follows from them, and
/// the surface distances.
inline constexpr Measurement kVolumes = "volumes";
inline constexpr Measurement kSurfaces = "surfaces";
/// For metrics that depend on the size of a voxel.
inline constexpr Measurement kSpacing = "spacing";

/// One value of one file. Those of a run show whether its files are what they were taken for.
struct ValueSeen {
  Label value = 0;
  /// None of its voxels has the same value all around it, as with a grey level along an edge.
  bool thin = false;
  /// It lies along most of the image's border.
  bool surrounds = false;
  /// The image has no other value.
  bool alone = false;
};

struct ClassMasks {
  Grid grid{};
  /// A class that the files name has an entry even where it is empty.
  std::map<std::string, Region> classes{};
  /// Filled where the task scores instances.
  std::vector<Region> instances{};
  Region ignored{};
  /// The labels or names in the files that belong to no class.
  std::set<std::string> unknown{};
  /// The values in the files, but for the background and those that are ignored.
  std::vector<ValueSeen> values{};
  /// The classes come from a file each.
  bool from_class_files = false;
  /// The distance of a missed structure, where it is not the diagonal of `grid`.
  std::optional<double> diagonal_mm{};

  /// Empty where the class has no entry.
  [[nodiscard]] const Region& of(const std::string& class_name) const;
  void remove(const Region& voxels);
};

/// What a task asks of every case, worked out once.
struct MaskRules {
  /// Throws an Error where the task's options contradict each other.
  explicit MaskRules(const ResolvedTask& resolved);

  /// Whether classes that a case lacks are scored, and none are declared.
  [[nodiscard]] bool needs_class_list() const;

  const ResolvedTask& task;
  SurfaceConvention convention;
  bool surfaces;
  bool lengths;
  bool volumes;
  bool counts;
  bool pools_volumes;
  bool instances;
  bool skip_empty_reference;
  bool both_empty_is_best;
};

/// Both are on one grid, and the ignored voxels are gone from them.
CaseRow score_masks(const ClassMasks& reference, const ClassMasks& prediction,
                    const MaskRules& rules, ThreadPool& pool);

/// A row that no prediction can fall below.
CaseRow worst_mask_scores(const ClassMasks& reference, const MaskRules& rules);

CaseView view_masks(const ClassMasks& reference, const ClassMasks& prediction,
                    const MaskRules& rules);

/// 1 for two empty regions.
double dice_of(const Region& reference, const Region& prediction);

}  // namespace voxtally
