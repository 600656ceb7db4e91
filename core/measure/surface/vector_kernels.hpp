// The kernels, written once for any vector width. Every function is a member of the template, so
// that the linker cannot hand code compiled for AVX2 to a processor without it.
#pragma once

#include <cstring>
#include <xsimd/xsimd.hpp>

#include "measure/surface/kernels.hpp"
#include "measure/surface/point_kernels.hpp"

namespace voxtally::surface {

template <class Architecture>
class VectorKernels {
 public:
  static constexpr Kernels table() {
    using Points = PointKernels<Architecture>;
    return {outline<corners>,   outline<boundary_voxels>, sweep, codes,
            Points::contenders, Points::nearest};
  }

 private:
  using Rows = xsimd::batch<std::uint32_t, Architecture>;

  static constexpr int kRows = Rows::size;
  static constexpr int kParts = kTileHeight / kRows;
  static constexpr std::uint32_t kOwnColumns = 0xFFFFU << kMargin;

  static Rows load(const std::uint32_t* rows) { return Rows::load_unaligned(rows); }

  // Drops the margins of a tile's rows.
  static TileBits packed(const std::uint32_t* rows) {
    const auto two_rows = [&](int first) {
      std::uint64_t both = 0;
      std::memcpy(&both, rows + first, sizeof both);
      return (both >> kMargin & 0xFFFFU) | (both >> (kMargin + 16) & 0xFFFF0000U);
    };
    return {{two_rows(0) | two_rows(2) << 32, two_rows(4) | two_rows(6) << 32}};
  }

  // "Any but not all" of four rows, and of the same rows moved one column.
  static Rows corners(const VoxelRows& voxels, int row) {
    const Rows a = load(voxels.below + row - 1);
    const Rows b = load(voxels.below + row);
    const Rows c = load(voxels.level + row - 1);
    const Rows d = load(voxels.level + row);
    const Rows any = a | b | c | d;
    const Rows all = a & b & c & d;
    return (any | any << 1) & ~(all & all << 1);
  }

  static Rows boundary_voxels(const VoxelRows& voxels, int row) {
    const Rows own = load(voxels.level + row);
    return own &
           ~(own << 1 & own >> 1 & load(voxels.level + row - 1) & load(voxels.level + row + 1) &
             load(voxels.below + row) & load(voxels.above + row));
  }

  template <Rows (*Elements)(const VoxelRows&, int)>
  static void outline(const VoxelRows& given, int tiles, std::uint32_t* rows, TileBits* bits) {
    const VoxelRows voxels = given;
    for (int tile = 0; tile < tiles; ++tile) {
      const int first = tile * kTileHeight;
      for (int row = first; row < first + kTileHeight; row += kRows) {
        Elements(voxels, row).store_unaligned(rows + row);
      }
      bits[tile] = packed(rows + first);
    }
  }

  // One 64-bit load holds a row and the row before it, so a plane gives its four voxels at once.
  static std::uint8_t code_at(const VoxelRows& voxels, std::size_t row, unsigned column) {
    const auto square = [&](const std::uint32_t* rows) {
      std::uint64_t both = 0;
      std::memcpy(&both, rows + row - 1, sizeof both);
      return both >> (column + kMargin - 1) & 0x3'0000'0003U;
    };
    const std::uint64_t block = square(voxels.below) | square(voxels.level) << 4;
    return static_cast<std::uint8_t>(block | block >> 30);
  }

  static void codes(const VoxelRows& voxels, std::size_t offset, TileBits bits, std::uint8_t* out) {
    for_each_bit(bits, [&](unsigned column, unsigned row) {
      *out++ = code_at(voxels, offset + row, column);
    });
  }

  static double weigh(const Sweep& sweep, std::size_t offset, TileBits bits) {
    if (sweep.areas == nullptr) {
      return __builtin_popcountll(bits.halves[0]) + __builtin_popcountll(bits.halves[1]);
    }
    const VoxelRows voxels = sweep.voxels;
    const double* const areas = sweep.areas;
    double weight = 0;
    for_each_bit(bits, [&](unsigned column, unsigned row) {
      weight += areas[code_at(voxels, offset + row, column)];
    });
    return weight;
  }

  // The points of some rows that have a target element at one of the shell's offsets.
  static Rows reached(const Sweep& sweep, const Shell& shell, std::size_t offset) {
    const std::uint32_t* const below = sweep.targets[-shell.z] + offset;
    const std::uint32_t* const above = sweep.targets[shell.z] + offset;
    const Rows folded = load(below - shell.y) | load(below + shell.y) | load(above - shell.y) |
                        load(above + shell.y);
    return folded << shell.x | folded >> shell.x;
  }

  // Shells come shortest first, so the first that reaches an element gives its exact distance.
  static SweptTile sweep(const Sweep& sweep, std::size_t offset) {
    struct Find {
      std::uint32_t rows[kTileHeight];
      int shell;
    };
    // Each kept find takes at least one element, and the spare one is written but not kept.
    Find finds[kTileWidth * kTileHeight + 1];
    int count = 0;
    Rows pending[kParts];
    for (int part = 0; part < kParts; ++part) {
      pending[part] = load(sweep.surface + offset + part * kRows) & Rows(kOwnColumns);
    }
    for (int shell = 0; shell < sweep.shell_count; ++shell) {
      const Shell offsets = sweep.shells[shell];
      Rows any_found(0U);
      Rows any_pending(0U);
      for (int part = 0; part < kParts; ++part) {
        const Rows found = pending[part] & reached(sweep, offsets, offset + part * kRows);
        found.store_unaligned(finds[count].rows + part * kRows);
        pending[part] ^= found;
        any_found |= found;
        any_pending |= pending[part];
      }
      finds[count].shell = shell;
      count += xsimd::all(any_found == Rows(0U)) ? 0 : 1;
      if (xsimd::all(any_pending == Rows(0U))) break;
    }
    SweptTile swept{.last_shell = -1, .last_found = {}, .left = {}};
    for (int index = 0; index < count; ++index) {
      swept.last_shell = finds[index].shell;
      swept.last_found = packed(finds[index].rows);
      sweep.weights[swept.last_shell] += weigh(sweep, offset, swept.last_found);
    }
    std::uint32_t left[kTileHeight];
    for (int part = 0; part < kParts; ++part) pending[part].store_unaligned(left + part * kRows);
    swept.left = packed(left);
    return swept;
  }
};

}  // namespace voxtally::surface
