// A dense 2D image, such as a video frame.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <vector>

namespace voxtally {

/// Leaves new values unset. A decoder writes every sample, so clearing them first is wasted.
template <class Value>
struct UnsetAllocator : std::allocator<Value> {
  void construct(Value* place) { ::new (place) Value; }
};

using Samples = std::vector<std::uint16_t, UnsetAllocator<std::uint16_t>>;

struct Picture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// 1 for grey, 3 for colour.
  int channels = 1;
  /// The value of white: 255 or 65,535.
  int peak = 255;
  /// One plane a channel, each row by row.
  Samples samples{};
};

}  // namespace voxtally
