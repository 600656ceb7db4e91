// The unit of work on a surface: 16×8 grid points of one plane, a bit each.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace voxtally::surface {

inline constexpr int kTileWidth = 16;
inline constexpr int kTileHeight = 8;

/// A row of a tile is held in 32 bits, with this many of its neighbours on either side.
inline constexpr int kMargin = 8;

/// How many steps along an axis a tile can see. Outlining spoils the margin's outermost bit.
inline constexpr int kReach = kMargin - 1;

using Point = std::array<std::int32_t, 3>;

/// Bit 16 × row + column of 128. A plain array, so that kernels call no shared inline function.
struct TileBits {
  std::uint64_t halves[2];
};

/// Calls `visit(column, row)` for each bit, in order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_bit(TileBits bits, const Visit& visit) {
  for (unsigned half = 0; half < 2; ++half) {
    for (std::uint64_t rest = bits.halves[half]; rest != 0; rest &= rest - 1) {
      const unsigned bit = 64 * half + __builtin_ctzll(rest);
      visit(bit % kTileWidth, bit / kTileWidth);
    }
  }
}

struct Tile {
  Point origin{};
  TileBits bits{};

  [[nodiscard]] bool empty() const { return (bits.halves[0] | bits.halves[1]) == 0; }
  [[nodiscard]] int size() const {
    return std::popcount(bits.halves[0]) + std::popcount(bits.halves[1]);
  }

  [[nodiscard]] Point point_at(int bit) const {
    return {origin[0] + bit % kTileWidth, origin[1] + bit / kTileWidth, origin[2]};
  }

  [[nodiscard]] Point first_point() const {
    return point_at(bits.halves[0] != 0 ? std::countr_zero(bits.halves[0])
                                        : 64 + std::countr_zero(bits.halves[1]));
  }

  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for_each_bit(bits, [&](int column, int row) {
      visit(Point{origin[0] + column, origin[1] + row, origin[2]});
    });
  }
};

}  // namespace voxtally::surface
