// One side of a segmentation task, whatever its files: for each case, a region a class.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "image/mask.hpp"
#include "tasks/task_kind.hpp"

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

/// Another way to read the same files, and how to put the mistake right if it was meant.
struct Rereading {
  std::string mistake{};
  std::string remedy{};
  ClassMasks masks{};
};

struct MaskSet : CaseIndex {
  /// The grid that `read` gives with no `onto`, without decoding voxels.
  [[nodiscard]] virtual Grid grid(const std::string& case_id) const = 0;
  /// On the grid `onto`, if there is one. Throws an Error where the case is unreadable.
  [[nodiscard]] virtual ClassMasks read(const std::string& case_id, const Grid* onto) const = 0;
  /// The readings under the format's usual mix-ups, as far as they decode.
  [[nodiscard]] virtual std::vector<Rereading> reread(const std::string& /*case_id*/,
                                                      const Grid& /*onto*/) const {
    return {};
  }

  /// What file names or a column call the classes, in order. Empty for label maps.
  std::vector<std::string> named_classes{};
  /// The one value of binary PNG masks, such as 1 or 255; else 0.
  Label binary_label = 0;
};

/// `reference` is null for the reference itself, and for a prediction that is only checked.
std::unique_ptr<MaskSet> open_image_masks(const Source& source, const TaskContext& context,
                                          const MaskSet* reference);
std::unique_ptr<MaskSet> open_rle_masks(const Source& source, const TaskContext& context,
                                        const MaskSet* reference);

}  // namespace voxtally
