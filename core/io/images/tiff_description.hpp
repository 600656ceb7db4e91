// What ImageJ, OME and tifffile write into a TIFF's description about its pages.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace voxtally {

/// Whether tifffile wrote the file from a plain array.
bool describes_array(std::string_view description);

/// Throws an Error unless the pages are all the slices of one image.
void require_one_stack(std::string_view description, std::size_t pages,
                       const std::string& file_name);

/// ImageJ's spacing along x, y and z, given the file's pixels a unit along x and y. Other programs
/// write a resolution for printing, which is no spacing.
std::optional<std::array<double, 3>> imagej_spacing_mm(std::string_view description,
                                                       std::array<float, 2> resolution);

}  // namespace voxtally
