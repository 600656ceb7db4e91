// One side of a segmentation task, whatever its files: for each case, a region a class.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "dataset/reader.hpp"
#include "tasks/segmentation/mask_scores.hpp"

namespace voxtally {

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
