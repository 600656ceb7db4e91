// Masks that hold grey levels or probabilities, under the option `threshold`.
#pragma once

#include <functional>
#include <optional>

#include "base/error.hpp"
#include "image/mask.hpp"
#include "io/images/images.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// Gives a visitor all the values of one image, each time it is called.
using ValueWalk = std::function<void(const ValueVisitor&)>;

/// A colour picture gives its brightest channel. The arguments outlive the walk.
ValueWalk values_in(const Source& source, const File& file, Diagnostics& diagnostics);

/// What the values of one side's images show of their scale.
struct ValueRange {
  /// Throws an Error on NaN or infinity.
  void add(const ValueWalk& walk, const std::string& name);

  double lowest = 0;
  double highest = 0;
  bool whole = true;
  /// Some values lie between 0 and the highest.
  bool shaded = false;
};

/// The voxels at or above the task's threshold, with the label 1. Nothing where `range`, which
/// includes this image's, is that of label maps.
std::optional<Mask> thresholded(const ValueWalk& walk, const Grid& grid, const ValueRange& range,
                                const TaskSpec& spec, const std::string& name);

Choice threshold_choice();

/// The error of reading a label map, with that choice where a threshold would read the image.
Error offering_threshold(const Error& error);

/// Throws an Error where a share of white would cut through a structure that is painted dark.
void reject_dark_jpegs(const ValueRange& range, const TaskSpec& spec, const std::string& name);

}  // namespace voxtally
