#include "dataset/restoration/photographs.hpp"

#include <algorithm>
#include <cstdlib>

namespace voxtally::restoration {
namespace {

// A label map has few values, and they change only at the edges of its regions.
bool has_many_shades(const Picture& picture) {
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

// A soft mask is grey and has a flat background. Unlike a scan on black, it also has a plateau at
// the other end of the scale, or no texture.
bool may_be_soft_mask(const Picture& picture) {
  const std::size_t plane = std::size_t{picture.width} * picture.height;
  const int margin = picture.peak / 16;
  const Samples& samples = picture.samples;
  for (std::size_t at = plane; at < samples.size(); ++at) {
    if (std::abs(samples[at] - samples[at - plane]) > margin) return false;
  }
  std::size_t dark = 0;
  std::size_t bright = 0;
  std::size_t turns = 0;
  for (std::size_t at = 1; at + 1 < plane; ++at) {
    const int value = samples[at];
    if (value <= margin) {
      ++dark;
    } else if (value >= picture.peak - margin) {
      ++bright;
    } else if ((value > samples[at - 1] && value > samples[at + 1]) ||
               (value < samples[at - 1] && value < samples[at + 1])) {
      ++turns;
    }
  }
  const std::size_t between = plane - dark - bright;
  const bool has_background = 10 * std::max(dark, bright) >= 3 * plane;
  return has_background && (5 * std::min(dark, bright) >= between || 8 * turns < between);
}

}  // namespace

Fit fit_as_photograph(const Picture& picture) {
  if (!has_many_shades(picture)) return Fit::kNo;
  return may_be_soft_mask(picture) ? Fit::kPossible : Fit::kLikely;
}

}  // namespace voxtally::restoration
