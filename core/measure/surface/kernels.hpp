// The inner loops on surfaces, compiled once for each instruction set. All give the same bits.
//
// A plane of bits is cut into strips one tile wide. The 32-bit rows of a strip follow each other in
// memory, so a tile is one or two vector loads, and so is that tile moved up or down by any step.
// Row pointers may be read `kTileHeight` rows before and after the rows that they stand for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "measure/surface/tile.hpp"

namespace voxtally::surface {

/// The up to eight offsets (±x, ±y, ±z), which all have one length.
struct Shell {
  std::int32_t x;
  std::int32_t y;
  std::int32_t z;
  double squared_mm;
};

/// The same rows in three planes of voxels. A 2D mask gives its one plane three times.
struct VoxelRows {
  const std::uint32_t* below;
  const std::uint32_t* level;
  const std::uint32_t* above;
};

/// What the tiles of one plane share while they look for the other surface.
struct Sweep {
  const Shell* shells;
  int shell_count;
  /// The other surface. Index 0 is the tiles' own plane; the shells' ±z are valid too.
  const std::uint32_t* const* targets;
  const std::uint32_t* surface;
  VoxelRows voxels;
  /// The weight of an element by its code, or null where each weighs 1.
  const double* areas;
  /// By shell: receives the weight of the elements whose nearest neighbour lies in it.
  double* weights;
};

struct SweptTile {
  /// The last shell in which elements found a neighbour, or -1, and those elements.
  int last_shell;
  TileBits last_found;
  /// The elements with no neighbour in any shell.
  TileBits left;
};

/// Points as an array an axis. Copies of the last point fill each array to a multiple of
/// `kPadding`.
struct PointColumns {
  static constexpr std::size_t kPadding = 8;

  std::int32_t* axes[3];
  std::size_t count;
};

/// Both ends are included.
struct Box {
  std::int32_t low[3];
  std::int32_t high[3];
};

struct Kernels {
  /// Writes the surface of `tiles` tiles of a strip, as rows and as bits.
  using Outline = void (*)(const VoxelRows& voxels, int tiles, std::uint32_t* rows, TileBits* bits);

  /// Voxel corners with both foreground and background among the voxels before and at them.
  Outline outline_corners;
  /// Foreground voxels with a background face neighbour.
  Outline outline_voxels;
  /// Tries the shells in order on all elements of the tile that starts at row `offset`.
  SweptTile (*sweep)(const Sweep& sweep, std::size_t offset);
  /// Writes the code of each of `bits`, in the tile that starts at row `offset`.
  void (*codes)(const VoxelRows& voxels, std::size_t offset, TileBits bits, std::uint8_t* codes);
  /// Copies the `points` that may be the nearest to somewhere in `box`, and returns their number.
  /// `scale` is proportional to the squared spacing. `kept` has the room of `points`; it is not
  /// padded.
  std::size_t (*contenders)(const PointColumns& points, const Box& box, const float* scale,
                            const PointColumns& kept);
  /// Writes `squared_mm[bit]` for each of `bits`, in the tile that starts at `origin`.
  void (*nearest)(const PointColumns& points, const std::int32_t* origin, TileBits bits,
                  const double* spacing_mm, double* squared_mm);
};

/// SSE2, NEON or WebAssembly SIMD, which the target always has.
const Kernels& baseline_kernels();
/// Only defined on x86-64.
const Kernels& avx2_kernels();
/// The fastest set that this processor runs.
const Kernels& best_kernels();

}  // namespace voxtally::surface
