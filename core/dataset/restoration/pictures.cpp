#include "dataset/restoration/pictures.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "io/files/paths.hpp"
#include "io/images/images.hpp"

namespace voxtally::restoration {
namespace {

std::optional<std::string> picture_stem(std::string_view path) {
  return has_extension(path, ".png") ? image_stem(path) : std::nullopt;
}

// A label map has few values, and they change only at the edges of its regions.
bool is_photograph(const Picture& picture) {
  std::vector<bool> occurs(picture.peak + 1);
  std::size_t lit = 0;
  std::size_t changing = 0;
  for (std::size_t at = picture.width; at < std::size_t{picture.width} * picture.height; ++at) {
    const std::uint16_t value = picture.samples[at];
    if (value == 0) continue;
    occurs[value] = true;
    ++lit;
    changing += value != picture.samples[at - 1] || value != picture.samples[at - picture.width];
  }
  return std::ranges::count(occurs, true) >= 32 && 2 * changing >= lit;
}

// Many programs save a grey picture with three equal channels.
void merge_equal_channels(Picture& picture) {
  const std::size_t plane = std::size_t{picture.width} * picture.height;
  if (!std::equal(picture.samples.begin() + plane, picture.samples.end(),
                  picture.samples.begin())) {
    return;
  }
  picture.channels = 1;
  picture.samples.resize(plane);
}

std::string describe_picture(const Picture& picture) {
  return formatted("{} wide and {} high, in {}-bit {}", picture.width, picture.height,
                   picture.peak == 255 ? 8 : 16, picture.channels == 1 ? "grey" : "colour");
}

}  // namespace

bool folders_are_videos(const Source& source, const TaskSpec& spec) {
  if (const std::string& unit = spec.options.word("case"); unit != "auto") return unit == "folder";
  std::set<std::string> folders;
  for (const File& file : source.files) {
    if (picture_stem(file.path)) folders.insert(file.path.substr(0, file.path.rfind('/') + 1));
  }
  return folders.size() > 1;
}

CaseFiles index_pictures(const Source& source, bool videos, Diagnostics& diagnostics) {
  return index_case_files(source, picture_stem, diagnostics,
                          [videos](const File&) { return videos; });
}

bool holds_photographs(const Source& source) {
  int tries = 3;  // A video may open with black frames.
  bool found = false;
  Diagnostics ignored;
  for (const File& file : source.files) {
    if (!picture_stem(file.path)) continue;
    ignored.attempt([&] { found = is_photograph(read_picture(file)); });
    if (found || --tries == 0) break;
  }
  return found;
}

std::array<Picture, 2> read_pair(const File& reference, const File& prediction, ThreadPool& pool) {
  std::array<Picture, 2> pair;
  pool.for_each(
      2, [&](std::size_t side) { pair[side] = read_picture(side == 0 ? reference : prediction); });
  if (pair[0].channels != pair[1].channels) std::ranges::for_each(pair, merge_equal_channels);
  if (const std::string expected = describe_picture(pair[0]), found = describe_picture(pair[1]);
      found != expected) {
    fail({.code = "picture-mismatch",
          .file = prediction.name,
          .message = formatted("The picture is {}; its reference is {}.", found, expected),
          .remedy = "Save it with the reference's size, bit depth and colours."});
  }
  return pair;
}

}  // namespace voxtally::restoration
