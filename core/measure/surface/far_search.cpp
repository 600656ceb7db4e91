// The filtering algorithm of Kanungo et al. (2002). The queries are halved again and again. Each
// half keeps only the candidates that could beat one good target, its champion, somewhere in its
// box. Unlike a bound on distance, that test stays sharp however far away the targets are.
// Candidates start as whole tiles and become points once few are left.
#include "measure/surface/far_search.hpp"

#include <algorithm>
#include <limits>
#include <memory>

namespace voxtally::surface {
namespace {

// These only steer the speed.
constexpr std::size_t kMostTargetsForEachQuery = 8;
constexpr std::size_t kMostPairsToMeasure = 512;

struct Query {
  Box box;
  const Tile* tile;
  double* squared_mm;
};

struct Target {
  Box box;
  const Tile* tile;
  Point sample;
};

using Targets = std::span<const Target* const>;

class PointList {
 public:
  explicit PointList(std::size_t most)
      : stride_(padded(most)), storage_(new std::int32_t[3 * stride_]) {}

  [[nodiscard]] PointColumns columns() const {
    return {{&storage_[0], &storage_[stride_], &storage_[2 * stride_]}, count_};
  }
  [[nodiscard]] std::size_t size() const { return count_; }

  /// To be called once the first `count` points have been written.
  void close(std::size_t count) {
    count_ = count;
    for (std::int32_t* axis : columns().axes) {
      std::fill(axis + count, axis + padded(count), axis[count - 1]);
    }
  }

 private:
  static std::size_t padded(std::size_t count) {
    return (count + PointColumns::kPadding - 1) / PointColumns::kPadding * PointColumns::kPadding;
  }

  std::size_t stride_;
  std::size_t count_ = 0;
  std::unique_ptr<std::int32_t[]> storage_;
};

PointList points_of(Targets targets) {
  std::size_t most = 0;
  for (const Target* target : targets) most += target->tile->size();
  PointList points(most);
  const PointColumns columns = points.columns();
  std::size_t count = 0;
  for (const Target* target : targets) {
    const Tile tile = *target->tile;
    tile.for_each_point([&](const Point& point) {
      for (int axis = 0; axis < 3; ++axis) columns.axes[axis][count] = point[axis];
      ++count;
    });
  }
  points.close(count);
  return points;
}

Box box_around(const Tile& tile) {
  const auto [first, second] = tile.bits.halves;
  std::uint64_t folded = first | second;
  folded |= folded >> 32;
  const auto columns = static_cast<std::uint16_t>(folded | folded >> 16);
  const int last = second != 0 ? 127 - std::countl_zero(second) : 63 - std::countl_zero(first);
  const auto [x, y, z] = tile.origin;
  return {{x + std::countr_zero(columns), tile.first_point()[1], z},
          {x + 15 - std::countl_zero(columns), y + last / kTileWidth, z}};
}

Box box_around(std::span<const Query> queries) {
  Box box = queries.front().box;
  for (const Query& query : queries) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], query.box.low[axis]);
      box.high[axis] = std::max(box.high[axis], query.box.high[axis]);
    }
  }
  return box;
}

// The bits of a tile's first `count` columns, for axis 0, or rows.
TileBits leading(int axis, int count) {
  if (axis == 0) {
    const std::uint64_t columns = ((1U << count) - 1) * std::uint64_t{0x0001'0001'0001'0001};
    return {{columns, columns}};
  }
  const std::uint64_t rows = (std::uint64_t{1} << (count % 4 * kTileWidth)) - 1;
  return count < 4 ? TileBits{{rows, 0}} : TileBits{{UINT64_MAX, rows}};
}

class FarSearch {
 public:
  FarSearch(const std::array<double, 3>& spacing_mm, const Kernels& kernels)
      : spacing_mm_(spacing_mm), kernels_(kernels) {
    for (int axis = 0; axis < 3; ++axis) {
      const double share = spacing_mm[axis] / std::ranges::max(spacing_mm);
      scale_[axis] = share * share;
      float_scale_[axis] = static_cast<float>(scale_[axis]);
    }
  }

  void search(std::span<Query> queries, Targets targets) const {
    const std::vector<const Target*> kept = contenders(box_around(queries), targets);
    if (queries.size() == 1 || kept.size() <= kMostTargetsForEachQuery * queries.size()) {
      search(queries, points_of(kept));
    } else {
      search_halves(queries, kept);
    }
  }

 private:
  void search(std::span<Query> queries, const PointList& points) const {
    if (queries.size() > 1) {
      search_halves(queries, contenders(box_around(queries), points));
      return;
    }
    double by_bit[kTileWidth * kTileHeight];
    search_tile(*queries[0].tile, points, by_bit);
    double* next = queries[0].squared_mm;
    for_each_bit(queries[0].tile->bits,
                 [&](int column, int row) { *next++ = by_bit[row * kTileWidth + column]; });
  }

  template <class Candidates>
  void search_halves(std::span<Query> queries, const Candidates& candidates) const {
    const std::size_t cut = halve(queries);
    search(queries.first(cut), candidates);
    search(queries.subspan(cut), candidates);
  }

  void search_tile(const Tile& tile, const PointList& points, double* by_bit) const {
    const auto measured = [&](const PointList& list) {
      const std::size_t size = tile.size();
      if (size > 2 && list.size() > kMostPairsToMeasure / size + PointColumns::kPadding)
        return false;
      kernels_.nearest(list.columns(), tile.origin.data(), tile.bits, spacing_mm_.data(), by_bit);
      return true;
    };
    if (measured(points)) return;
    const Box box = box_around(tile);
    const PointList kept = contenders(box, points);
    if (measured(kept)) return;
    const int axis = longest_axis(box);
    const TileBits mask = leading(axis, middle(box, axis) + 1 - tile.origin[axis]);
    const auto [first, second] = tile.bits.halves;
    search_tile({tile.origin, {{first & mask.halves[0], second & mask.halves[1]}}}, kept, by_bit);
    search_tile({tile.origin, {{first & ~mask.halves[0], second & ~mask.halves[1]}}}, kept, by_bit);
  }

  static int middle(const Box& box, int axis) { return (box.low[axis] + box.high[axis]) / 2; }

  [[nodiscard]] int longest_axis(const Box& box) const {
    return std::ranges::max({0, 1, 2}, {}, [&](int axis) {
      return (box.high[axis] - box.low[axis]) * spacing_mm_[axis];
    });
  }

  // Parts the tiles at the middle of their longest extent and returns the size of the first part.
  [[nodiscard]] std::size_t halve(std::span<Query> queries) const {
    Box origins{{INT32_MAX, INT32_MAX, INT32_MAX}, {}};
    for (const Query& query : queries) {
      for (int axis = 0; axis < 3; ++axis) {
        origins.low[axis] = std::min(origins.low[axis], query.tile->origin[axis]);
        origins.high[axis] = std::max(origins.high[axis], query.tile->origin[axis]);
      }
    }
    const int axis = longest_axis(origins);
    const auto rest = std::ranges::partition(queries, [&](const Query& query) {
      return query.tile->origin[axis] <= middle(origins, axis);
    });
    return queries.size() - rest.size();
  }

  [[nodiscard]] PointList contenders(const Box& box, const PointList& points) const {
    PointList kept(points.size());
    kept.close(kernels_.contenders(points.columns(), box, float_scale_.data(), kept.columns()));
    return kept;
  }

  // A tile's squared distance minus the champion's is a sum over the axes, and concave along each.
  // So its least value in the box is found at the box's ends, an axis at a time.
  [[nodiscard]] std::vector<const Target*> contenders(const Box& box, Targets targets) const {
    const Point champion = nearest_to_centre(box, targets)->sample;
    std::vector<const Target*> kept;
    for (const Target* target : targets) {
      double least_excess = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const auto excess = [&](int end) {
          const std::int64_t own =
              std::clamp(end, target->box.low[axis], target->box.high[axis]) - end;
          const std::int64_t champions = champion[axis] - end;
          return own * own - champions * champions;
        };
        least_excess += scale_[axis] * static_cast<double>(
                                           std::min(excess(box.low[axis]), excess(box.high[axis])));
      }
      if (least_excess <= 0) kept.push_back(target);
    }
    return kept;
  }

  [[nodiscard]] const Target* nearest_to_centre(const Box& box, Targets targets) const {
    const Target* champion = targets.front();
    double least = std::numeric_limits<double>::infinity();
    for (const Target* target : targets) {
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double steps = target->sample[axis] - middle(box, axis);
        squared += scale_[axis] * steps * steps;
      }
      if (squared < least) {
        least = squared;
        champion = target;
      }
    }
    return champion;
  }

  std::array<double, 3> spacing_mm_;
  std::array<double, 3> scale_{};
  std::array<float, 3> float_scale_{};
  const Kernels& kernels_;
};

}  // namespace

void search_far(FarElements& queries, std::span<const Tile> targets,
                const std::array<double, 3>& spacing_mm, const Kernels& kernels) {
  if (queries.tiles.empty()) return;
  std::vector<Query> boxed_queries;
  boxed_queries.reserve(queries.tiles.size());
  double* squared_mm = queries.squared_mm.data();
  for (const Tile& tile : queries.tiles) {
    boxed_queries.push_back({box_around(tile), &tile, squared_mm});
    squared_mm += tile.size();
  }
  std::vector<Target> boxed_targets(targets.size());
  std::vector<const Target*> listed(targets.size());
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Tile& tile = targets[index];
    boxed_targets[index] = {box_around(tile), &tile, tile.first_point()};
    listed[index] = &boxed_targets[index];
  }
  FarSearch(spacing_mm, kernels).search(boxed_queries, listed);
}

}  // namespace voxtally::surface
