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

  // The code of each corner of a tile: two bits from each of the four rows of voxels around it.
  // Making all 128 with vectors is quicker than picking the few that are needed.
  class TileCodes {
   public:
    void fill(const VoxelRows& voxels, std::size_t offset) {
      for (int part = 0; part < kParts; ++part) {
        const std::size_t row = offset + part * kRows;
        const Rows around[4] = {pairs(voxels.below + row - 1), pairs(voxels.below + row),
                                pairs(voxels.level + row - 1), pairs(voxels.level + row)};
        // A byte has four pairs. Each goes to its own byte, beside those of the other rows.
        for (int pair = 0; pair < 4; ++pair) {
          Rows codes(0U);
          for (int at = 0; at < 4; ++at) codes |= (around[at] >> 2 * pair & 0x03030303U) << 2 * at;
          codes.store_unaligned(&words_[pair * kTileHeight + part * kRows]);
        }
      }
    }

    std::uint8_t at(unsigned column, unsigned row) const {
      return reinterpret_cast<const std::uint8_t*>(words_)[kPlaces.of[row * kTileWidth + column]];
    }

   private:
    // The two voxels on either side of each even column, and then those of each odd one.
    static Rows pairs(const std::uint32_t* rows) {
      return (load(rows) >> (kMargin - 1) & 0xFFFFU) | load(rows) >> kMargin << 16;
    }

    struct Places {
      std::uint8_t of[kTileWidth * kTileHeight];
    };

    static constexpr Places kPlaces = [] {
      Places places{};
      for (int bit = 0; bit < kTileWidth * kTileHeight; ++bit) {
        const int pair = bit % kTileWidth / 2 + bit % 2 * 8;
        places.of[bit] = 4 * (pair % 4 * kTileHeight + bit / kTileWidth) + pair / 4;
      }
      return places;
    }();

    std::uint32_t words_[4 * kTileHeight];
  };

  static void codes(const VoxelRows& voxels, std::size_t offset, TileBits bits, std::uint8_t* out) {
    TileCodes all;
    all.fill(voxels, offset);
    for_each_bit(bits, [&](unsigned column, unsigned row) { *out++ = all.at(column, row); });
  }

  static double weigh(const double* areas, const TileCodes& codes, TileBits bits) {
    if (areas == nullptr) {
      return __builtin_popcountll(bits.halves[0]) + __builtin_popcountll(bits.halves[1]);
    }
    double weight = 0;
    for_each_bit(bits,
                 [&](unsigned column, unsigned row) { weight += areas[codes.at(column, row)]; });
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
    // A tile has at most one find an element. The last slot takes a write that is then dropped.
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
    TileCodes codes;
    if (sweep.areas != nullptr) codes.fill(sweep.voxels, offset);
    SweptTile swept{.last_shell = -1, .last_found = {}, .left = {}};
    for (int index = 0; index < count; ++index) {
      swept.last_shell = finds[index].shell;
      swept.last_found = packed(finds[index].rows);
      sweep.weights[swept.last_shell] += weigh(sweep.areas, codes, swept.last_found);
    }
    std::uint32_t left[kTileHeight];
    for (int part = 0; part < kParts; ++part) pending[part].store_unaligned(left + part * kRows);
    swept.left = packed(left);
    return swept;
  }
};

}  // namespace voxtally::surface
