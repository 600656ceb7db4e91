// Arrays in memory as masks, confidence maps, pictures and numbers. They are read in place.
#pragma once

#include <string>
#include <vector>

#include "image/mask.hpp"
#include "image/picture.hpp"
#include "io/images/images.hpp"
#include "io/images/volume.hpp"

namespace voxtally {

struct ArrayView {
  const void* data = nullptr;
  VoxelType type{};
  std::vector<std::size_t> shape{};
  /// In bytes, one an axis. They may be negative or 0.
  std::vector<std::ptrdiff_t> strides{};
  /// What messages call it.
  std::string name{};
};

/// How an array lies on a grid, whose axis 0 is the array's fastest in memory.
struct ArrayGrid {
  /// Throws an Error unless there are 2 or 3 axes, with a spacing for each or for none.
  ArrayGrid(const ArrayView& array, std::span<const double> spacing_mm);

  /// These take any array of the same shape, and throw an Error on values that a file may not hold.
  [[nodiscard]] Mask mask(const ArrayView& array) const;
  [[nodiscard]] ConfidenceMap confidences(const ArrayView& array, double threshold) const;
  void visit_values(const ArrayView& array, const ValueVisitor& visit) const;

  Grid grid;
  /// The array's axis for each of the grid's.
  std::vector<std::size_t> axes;
};

/// With the last axis fastest.
std::vector<double> values_of(const ArrayView& array);

/// From height × width, height × width × channels, or the frames of a video before those.
Picture picture_of(const ArrayView& array, std::size_t frame);

[[noreturn]] void fail_array(const ArrayView& array, std::string remedy,
                             std::string code = "bad-array");

}  // namespace voxtally
