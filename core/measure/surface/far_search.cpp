// The filtering algorithm of Kanungo et al. (2002). The queries are halved again and again. Each
// half keeps only the candidates that could beat one good target, its champion, somewhere in its
// box. Unlike a bound on distance, that test stays sharp however far away the targets are.
// Candidates start as whole tiles and become points once few are left.
#include "measure/surface/far_search.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

namespace voxtally::surface {
namespace {

constexpr std::size_t kLeastTilesToShare = 64;
// Filtering a point costs about as much as measuring it against this many queries.
constexpr int kLeastQueriesToFilter = 12;

struct Box {
  Point low;
  Point high;
};

struct BoxedTile {
  Box box;
  const Tile* tile;
};

struct Query : BoxedTile {
  double* squared_mm;
};

struct Target : BoxedTile {
  Point sample;
};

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

const Point& sample_of(const Point& point) { return point; }
const Point& sample_of(const Target& target) { return target.sample; }

std::int64_t gap(const Point& point, int axis, int position) { return point[axis] - position; }
std::int64_t gap(const Target& target, int axis, int position) {
  return std::min(std::max(position, target.box.low[axis]), target.box.high[axis]) - position;
}

std::vector<Point> points_of(std::span<const Target> targets) {
  std::vector<Point> points;
  points.reserve(targets.size() * 2 * kTileWidth);
  for (const Target& target : targets) {
    target.tile->for_each_point([&](const Point& point) { points.push_back(point); });
  }
  return points;
}

class FarSearch {
 public:
  FarSearch(const std::array<double, 3>& spacing_mm, const Kernels& kernels, ThreadPool& pool)
      : spacing_mm_(spacing_mm), kernels_(kernels), pool_(pool) {
    for (int axis = 0; axis < 3; ++axis) scale_[axis] = spacing_mm[axis] * spacing_mm[axis];
  }

  void search(std::span<Query> queries, const std::vector<Target>& targets) const {
    const Box box = box_around(queries);
    const std::vector<Target> kept = contenders(box, targets);
    if (queries.size() == 1 || kept.size() <= queries.size()) {
      search(queries, points_of(kept));
    } else {
      search_halves(queries, kept);
    }
  }

 private:
  void search(std::span<Query> queries, const std::vector<Point>& points) const {
    if (queries.size() > 1) {
      search_halves(queries, contenders(box_around(queries), points));
    } else if (queries[0].tile->size() >= kLeastQueriesToFilter) {
      measure(queries[0], contenders(queries[0].box, points));
    } else {
      measure(queries[0], points);
    }
  }

  template <class Candidate>
  void search_halves(std::span<Query> queries, const std::vector<Candidate>& candidates) const {
    const std::size_t cut = halve(queries);
    const auto search_half = [&](std::size_t half) {
      search(half == 0 ? queries.first(cut) : queries.subspan(cut), candidates);
    };
    if (queries.size() >= kLeastTilesToShare) {
      pool_.for_each(2, search_half);
    } else {
      search_half(0);
      search_half(1);
    }
  }

  // Parts the tiles at the middle of their longest extent and returns the size of the first part.
  std::size_t halve(std::span<Query> queries) const {
    int best_axis = 0;
    int middle = 0;
    double longest_mm = -1;
    for (int axis = 0; axis < 3; ++axis) {
      int low = std::numeric_limits<int>::max();
      int high = 0;
      for (const Query& query : queries) {
        low = std::min(low, query.tile->origin[axis]);
        high = std::max(high, query.tile->origin[axis]);
      }
      if (high > low && (high - low) * spacing_mm_[axis] > longest_mm) {
        longest_mm = (high - low) * spacing_mm_[axis];
        best_axis = axis;
        middle = low + (high - low) / 2;
      }
    }
    const auto rest = std::ranges::partition(
        queries, [&](const Query& query) { return query.tile->origin[best_axis] <= middle; });
    return queries.size() - rest.size();
  }

  template <class Candidate>
  Point nearest_to_centre(const Box& box, const std::vector<Candidate>& candidates) const {
    const Point* champion = &sample_of(candidates.front());
    double least = std::numeric_limits<double>::infinity();
    for (const Candidate& candidate : candidates) {
      const Point& point = sample_of(candidate);
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double twice = (point[axis] - box.low[axis]) + (point[axis] - box.high[axis]);
        squared += scale_[axis] * (twice * twice);
      }
      if (squared < least) {
        least = squared;
        champion = &point;
      }
    }
    return *champion;
  }

  // A candidate's squared distance minus the champion's is a sum over the axes, and concave along
  // each. So its least value in the box is found at the box's ends, an axis at a time.
  template <class Candidate>
  std::vector<Candidate> contenders(const Box& box, const std::vector<Candidate>& all) const {
    const Point champion = nearest_to_centre(box, all);
    std::vector<Candidate> kept(all.size());
    std::size_t count = 0;
    for (const Candidate& candidate : all) {
      double least_excess = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const auto excess = [&](int position) {
          const std::int64_t own = gap(candidate, axis, position);
          const std::int64_t champions = gap(champion, axis, position);
          return own * own - champions * champions;
        };
        least_excess += scale_[axis] * static_cast<double>(
                                           std::min(excess(box.low[axis]), excess(box.high[axis])));
      }
      kept[count] = candidate;
      count += least_excess <= 0 ? 1 : 0;
    }
    kept.resize(count);
    return kept;
  }

  void measure(const Query& query, const std::vector<Point>& points) const {
    constexpr std::size_t kPadding = Candidates::kPadding;
    const std::size_t count = (points.size() + kPadding - 1) / kPadding * kPadding;
    const auto [x, y, z] = query.tile->origin;
    std::vector<double> columns(3 * count);
    for (std::size_t index = 0; index < count; ++index) {
      const Point& point = points[std::min(index, points.size() - 1)];
      const double rise_mm = (point[2] - z) * spacing_mm_[2];
      columns[index] = point[0];
      columns[count + index] = point[1];
      columns[2 * count + index] = rise_mm * rise_mm;
    }
    kernels_.nearest({columns.data(), &columns[count], &columns[2 * count], count, spacing_mm_[0],
                      spacing_mm_[1]},
                     x, y, query.tile->bits, query.squared_mm);
  }

  std::array<double, 3> spacing_mm_;
  std::array<double, 3> scale_{};
  const Kernels& kernels_;
  ThreadPool& pool_;
};

}  // namespace

std::vector<double> search_far(std::span<const Tile> queries, std::span<const Tile> targets,
                               const std::array<double, 3>& spacing_mm, const Kernels& kernels,
                               ThreadPool& pool) {
  if (queries.empty()) return {};
  std::size_t points = 0;
  for (const Tile& tile : queries) points += tile.size();
  std::vector<double> squared_mm(points);

  std::vector<Query> boxed_queries;
  boxed_queries.reserve(queries.size());
  double* next = squared_mm.data();
  for (const Tile& tile : queries) {
    boxed_queries.push_back({{box_around(tile), &tile}, next});
    next += tile.size();
  }
  std::vector<Target> boxed_targets;
  boxed_targets.reserve(targets.size());
  for (const Tile& tile : targets) {
    boxed_targets.push_back({{box_around(tile), &tile}, tile.first_point()});
  }
  FarSearch(spacing_mm, kernels, pool).search(boxed_queries, boxed_targets);
  return squared_mm;
}

}  // namespace voxtally::surface
