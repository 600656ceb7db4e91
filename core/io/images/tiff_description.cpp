#include "io/images/tiff_description.hpp"

#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "base/text.hpp"
#include "io/images/volume.hpp"

namespace voxtally {
namespace {

// The text between `before` and the next `end`, or nothing.
std::string_view text_after(std::string_view text, std::string_view before, char end) {
  const std::size_t at = text.find(before);
  if (at == text.npos) return {};
  text.remove_prefix(at + before.size());
  return trim(text.substr(0, text.find(end)));
}

std::string_view imagej_field(std::string_view description, std::string_view key) {
  if (!description.starts_with("ImageJ=")) return {};
  return text_after(description, formatted("\n{}=", key), '\n');
}

std::optional<double> imagej_unit_mm(std::string_view unit) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"nm", 1e-6},       {"um", 1e-3},    {"micron", 1e-3}, {"microns", 1e-3},
      {"\\u00b5m", 1e-3}, {"\xB5m", 1e-3}, {"µm", 1e-3},     {"mm", 1},
      {"millimeter", 1},  {"cm", 10},      {"m", 1000},      {"meter", 1000}};
  for (const auto& [name, length_mm] : kUnits) {
    if (equal_ignoring_case(unit, name)) return length_mm;
  }
  return std::nullopt;
}

}  // namespace

bool describes_array(std::string_view description) {
  return description.starts_with("{") && description.find("\"shape\": [") != description.npos;
}

void require_one_stack(std::string_view description, std::size_t pages,
                       const std::string& file_name) {
  constexpr double kMostChannels = 4;
  const auto count = [](std::string_view text) { return parse_real(trim(text)).value_or(1); };
  const auto imagej = [&](std::string_view key) { return count(imagej_field(description, key)); };
  const auto ome = [&](char axis) {
    return count(text_after(description, formatted(" Size{}=\"", std::string(1, axis)), '"'));
  };
  if (imagej("images") > static_cast<double>(pages) ||
      description.find("\"truncated\": true") != description.npos) {
    fail_unsupported(file_name, "The TIFF lists fewer pages than its description counts.",
                     "Copy it again, or save it as BigTIFF or NIfTI.");
  }
  if (pages == 1) return;
  std::vector<double> sizes{imagej("slices"), imagej("frames"), imagej("channels"),
                            ome('Z'),         ome('T'),         ome('C')};
  if (describes_array(description)) {
    const auto shape = split(text_after(description, "\"shape\": [", ']'), ',');
    // The leading axes count pages, and the rest lie within a page.
    double counted_pages = 1;
    for (std::size_t axis = 0; axis < shape.size() && counted_pages < static_cast<double>(pages);
         ++axis) {
      counted_pages *= sizes.emplace_back(count(shape[axis]));
    }
  }
  // tifffile calls the first axis of any array channels, unless it is told otherwise.
  const double channels = std::max(imagej("channels"), ome('C'));
  if (std::ranges::count_if(sizes, [](double size) { return size > 1; }) > 1 ||
      (channels > 1 && channels <= kMostChannels && imagej_field(description, "spacing").empty())) {
    fail_channels(file_name, "several channels or time points");
  }
}

std::optional<std::array<double, 3>> imagej_spacing_mm(std::string_view description,
                                                       std::array<float, 2> resolution) {
  if (!(resolution[0] > 0 && resolution[1] > 0)) return std::nullopt;
  std::array<double, 3> spacing_mm{
      1.0 / resolution[0], 1.0 / resolution[1],
      std::abs(parse_real(imagej_field(description, "spacing")).value_or(1))};
  constexpr std::array kKeys{"unit", "yunit", "zunit"};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view own = imagej_field(description, kKeys[axis]);
    const auto unit_mm = imagej_unit_mm(own.empty() ? imagej_field(description, "unit") : own);
    if (!unit_mm) return std::nullopt;
    // The resolution is a float, which must not turn 0.5 mm into a little more.
    spacing_mm[axis] = parse_real(formatted("{:.6g}", spacing_mm[axis] * *unit_mm)).value_or(0);
  }
  return spacing_mm;
}

}  // namespace voxtally
