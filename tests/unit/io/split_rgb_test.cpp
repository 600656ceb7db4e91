#include "io/images/split_rgb.hpp"

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace voxtally {
namespace {

TEST(SplitRgb, MatchesAPlainLoopAtEveryWidthAndWritesNothingElse) {
  constexpr std::size_t kPlane = 101;
  constexpr std::uint16_t kUntouched = 0xABCD;
  std::mt19937 random(1);
  for (std::size_t width = 0; width < kPlane; ++width) {
    std::vector<std::uint8_t> rgb(3 * width);
    std::vector<std::uint16_t> expected(3 * kPlane, kUntouched);
    for (std::size_t at = 0; at < rgb.size(); ++at) {
      rgb[at] = static_cast<std::uint8_t>(random());
      expected[at % 3 * kPlane + at / 3] = rgb[at];
    }
    std::vector<std::uint16_t> planes(3 * kPlane, kUntouched);
    split_rgb(rgb, planes.data(), kPlane);
    EXPECT_EQ(planes, expected) << width;
  }
}

}  // namespace
}  // namespace voxtally
