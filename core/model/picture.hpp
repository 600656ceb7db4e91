// A dense 2D image, such as a video frame.
#pragma once

#include <cstdint>
#include <vector>

namespace voxtally {

struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// 1 for grey, 3 for colour.
  int channels = 1;
  /// The value of white: 255 or 65,535.
  int peak = 255;
  /// One plane a channel, each row by row.
  std::vector<std::uint16_t> samples{};
};

}  // namespace voxtally
