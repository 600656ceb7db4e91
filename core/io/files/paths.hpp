// Paths within a source, which always use forward slashes.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/source.hpp"

namespace voxtally {

std::string_view base_name(std::string_view path);

/// Letter case is ignored.
bool has_extension(std::string_view path, std::string_view extension);
bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions);

/// The path without `.` and empty parts, and with forward slashes. Nothing if it is absolute or
/// has a `..`, and so could leave its folder.
std::optional<std::string> confined_path(std::string_view path);

/// Whether any part of the path is hidden, or is left there by an operating system or by Office.
bool is_system_file(std::string_view path);

/// Whether `path` could hold the voxels of `header`: it has the same folder and stem.
bool is_companion(std::string_view path, std::string_view header);

/// Leaves out hidden and system files, and orders the rest. Throws an Error where a path occurs
/// twice.
Source make_source(std::string name, std::vector<File> files);

}  // namespace voxtally
