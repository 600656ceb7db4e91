// Arrays and stacks of pages, which number their axes but do not place them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/images/align.hpp"

namespace voxtally {

/// Drops axes of one, from the front, while there are more than two.
std::vector<std::int64_t> squeezed(std::vector<std::int64_t> shape);

/// The grid of an array of this shape. Its affine takes the last index for x, as in a picture.
/// Throws an Error as `grid_of_sizes` does.
Grid array_grid(std::vector<std::int64_t> shape, bool fortran_order, const std::string& file_name);

/// The `alignment` where either grid is an array. Arrays and pictures meet index by index. Against
/// a placed image, an array is indexed x, y, z or z, y, x. Throws an Error unless just one fits.
Alignment array_alignment(const Grid& grid, const Grid& onto, const std::string& file_name);

/// Throws an Error where the first or last axis of an array holds one-hot channels.
void refuse_one_hot(const Mask& mask, const std::string& file_name);

}  // namespace voxtally
