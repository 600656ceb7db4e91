#include "io/files/paths.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace voxtally {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool has_extension(std::string_view path, std::string_view extension) {
  return path.size() >= extension.size() &&
         equal_ignoring_case(path.substr(path.size() - extension.size()), extension);
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions,
                             [&](std::string_view one) { return has_extension(path, one); });
}

std::optional<std::string> confined_path(std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  const bool has_drive = slashed.find(":/") == 1;
  if (slashed.starts_with('/') || has_drive || slashed.find('\0') != std::string::npos) {
    return std::nullopt;
  }
  std::vector<std::string> parts;
  for (const std::string_view part : split(slashed, '/')) {
    if (part == "..") return std::nullopt;
    if (!part.empty() && part != ".") parts.emplace_back(part);
  }
  return join(parts, "/");
}

bool is_system_file(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view part) {
    return part.starts_with('.') || part.starts_with("~$") || part == "__MACOSX" ||
           part.ends_with(":Zone.Identifier") || equal_ignoring_case(part, "Thumbs.db") ||
           equal_ignoring_case(part, "desktop.ini");
  });
}

bool is_companion(std::string_view path, std::string_view header) {
  if (has_extension(header, ".gz")) header.remove_suffix(3);
  return has_extension(header, {".hdr", ".nhdr", ".mhd"}) &&
         path.starts_with(header.substr(0, header.rfind('.') + 1));
}

}  // namespace voxtally
