// Each surface kernel, in each instruction set that this processor runs, against a plain loop.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "measure/surface/far_search.hpp"
#include "measure/surface/near_search.hpp"

namespace voxtally::surface {
namespace {

constexpr std::array kSpacingMm{0.7, 1.1, 1.6};

double squared_mm(const Point& from, const Point& to) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double length_mm = (from[axis] - to[axis]) * kSpacingMm[axis];
    sum += length_mm * length_mm;
  }
  return sum;
}

double least_squared_mm(const Point& from, const std::vector<Point>& targets) {
  double least = INFINITY;
  for (const Point& target : targets) least = std::min(least, squared_mm(from, target));
  return least;
}

std::vector<Point> points_of(std::span<const Tile> tiles) {
  std::vector<Point> points;
  for (const Tile& tile : tiles) {
    for (int bit = 0; bit < 128; ++bit) {
      if ((tile.bits.halves[bit / 64] >> bit % 64 & 1) != 0) points.push_back(tile.point_at(bit));
    }
  }
  return points;
}

std::vector<Point> points_of(TileBits bits) { return points_of(std::array{Tile{{}, bits}}); }

// One strip of the planes -kReach to kReach, around the tile at the origin.
struct Strip {
  static constexpr std::size_t kOffset = kTileHeight;

  std::array<std::array<std::uint32_t, 3 * kTileHeight>, 2 * kReach + 1> planes{};
  std::vector<Point> points;

  Strip(std::mt19937& random, unsigned in_4096) {
    for (int z = -kReach; z <= kReach; ++z) {
      for (int y = -kTileHeight; y < 2 * kTileHeight; ++y) {
        for (int x = -kMargin; x < kTileWidth + kMargin; ++x) {
          if (random() % 4096 >= in_4096) continue;
          planes[z + kReach][y + kOffset] |= 1U << (x + kMargin);
          points.push_back({x, y, z});
        }
      }
    }
  }

  [[nodiscard]] bool at(int x, int y, int z) const {
    return (planes[z + kReach][y + kOffset] >> (x + kMargin) & 1) != 0;
  }

  [[nodiscard]] std::uint8_t code(const Point& point) const {
    std::uint8_t code = 0;
    for (int bit = 0; bit < 8; ++bit) {
      code |= at(point[0] - 1 + bit % 2, point[1] - 1 + bit / 2 % 2, bit / 4 - 1) << bit;
    }
    return code;
  }

  [[nodiscard]] VoxelRows rows(std::size_t offset) const {
    return {&planes[kReach - 1][offset], &planes[kReach][offset], &planes[kReach + 1][offset]};
  }
};

class SurfaceKernels : public testing::TestWithParam<const Kernels*> {
 protected:
  template <class IsElement>
  void check_outline(Kernels::Outline outline, const Strip& strip, const IsElement& is_element) {
    std::array<std::uint32_t, kTileHeight> rows{};
    TileBits bits{};
    outline(strip.rows(Strip::kOffset), 1, rows.data(), &bits);
    std::vector<Point> expected;
    for (int y = 0; y < kTileHeight; ++y) {
      for (int x = -kReach; x < kTileWidth + kReach; ++x) {
        ASSERT_EQ(rows[y] >> (x + kMargin) & 1, is_element(x, y) ? 1U : 0U);
        if (0 <= x && x < kTileWidth && is_element(x, y)) expected.push_back({x, y, 0});
      }
    }
    EXPECT_EQ(points_of(bits), expected);
  }

  std::vector<Tile> random_tiles(std::size_t count, int thinning, int span) {
    std::set<Point> origins;
    const auto below = [&](int limit) { return static_cast<int>(random_() % limit); };
    while (origins.size() < count) {
      origins.insert({below(span) * kTileWidth, below(2 * span) * kTileHeight, below(10 * span)});
    }
    std::vector<Tile> tiles;
    for (const Point& origin : origins) {
      Tile& tile = tiles.emplace_back(Tile{origin, {}});
      for (int bit = below(128); bit < 128; bit += 1 + below(thinning)) {
        tile.bits.halves[bit / 64] |= std::uint64_t{1} << bit % 64;
      }
    }
    return tiles;
  }

  const Kernels& kernels_ = *GetParam();
  std::mt19937 random_{1};
};

TEST_P(SurfaceKernels, OutlinesAndCodes) {
  for (const unsigned in_4096 : {0, 400, 2048, 3700, 4096}) {
    const Strip strip(random_, in_4096);
    check_outline(kernels_.outline_corners, strip,
                  [&](int x, int y) { return strip.code({x, y, 0}) % 255 != 0; });
    check_outline(kernels_.outline_voxels, strip, [&](int x, int y) {
      return strip.at(x, y, 0) &&
             !(strip.at(x - 1, y, 0) && strip.at(x + 1, y, 0) && strip.at(x, y - 1, 0) &&
               strip.at(x, y + 1, 0) && strip.at(x, y, -1) && strip.at(x, y, 1));
    });

    const TileBits bits = random_tiles(1, 3, 1)[0].bits;
    std::vector<std::uint8_t> expected;
    for (const Point& point : points_of(bits)) expected.push_back(strip.code(point));
    std::vector<std::uint8_t> codes(expected.size());
    kernels_.codes(strip.rows(0), Strip::kOffset, bits, codes.data());
    EXPECT_EQ(codes, expected);
  }
}

TEST_P(SurfaceKernels, SweepWeighsEachElementAtItsDistanceOrLeavesIt) {
  const std::vector<Shell> shells = shells_within_reach({.spacing_mm = kSpacingMm});
  Areas areas{};
  std::iota(areas.begin(), areas.end(), 1);
  for (const unsigned in_4096 : {0, 2, 5, 10, 40, 400, 4096}) {
    const Strip own(random_, 2048);
    const Strip other(random_, in_4096);
    std::vector<double> expected(shells.size());
    std::vector<Point> expected_left;
    for (const Point& point : points_of(TileBits{{UINT64_MAX, UINT64_MAX}})) {
      if (!own.at(point[0], point[1], 0)) continue;
      const auto shell =
          std::ranges::find(shells, least_squared_mm(point, other.points), &Shell::squared_mm);
      if (shell == shells.end()) {
        expected_left.push_back(point);
      } else {
        expected[shell - shells.begin()] += areas[own.code(point)];
      }
    }

    std::vector<const std::uint32_t*> targets;
    for (const auto& plane : other.planes) targets.push_back(plane.data());
    std::vector<double> weights(shells.size());
    const Sweep sweep{shells.data(),    static_cast<int>(shells.size()),
                      &targets[kReach], own.planes[kReach].data(),
                      own.rows(0),      areas.data(),
                      weights.data()};
    EXPECT_EQ(points_of(kernels_.sweep(sweep, Strip::kOffset).left), expected_left);
    EXPECT_EQ(weights, expected);
  }
}

TEST_P(SurfaceKernels, FarSearchFindsTheBitsOfBruteForce) {
  for (const int thinning : {1, 10, 200}) {
    for (const int span : {2, 5, 3000}) {
      const std::vector<Tile> queries = random_tiles(1 + random_() % 12, thinning, span);
      const std::vector<Tile> targets = random_tiles(1 + random_() % 80, 8, span);
      const std::vector<Point> target_points = points_of(targets);
      std::vector<double> expected;
      for (const Point& query : points_of(queries)) {
        expected.push_back(least_squared_mm(query, target_points));
      }
      FarElements far{.tiles = queries, .squared_mm = std::vector<double>(expected.size())};
      search_far(far, targets, kSpacingMm, kernels_);
      EXPECT_EQ(far.squared_mm, expected);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, SurfaceKernels,
                         testing::Values(&baseline_kernels(), &best_kernels()),
                         [](const auto& set) { return set.index == 0 ? "Baseline" : "Best"; });

TEST(SurfaceSelection, MatchesSorting) {
  std::mt19937 random(2);
  std::array<Distances, 1> distances;
  std::vector<Sample>& samples = distances[0].grouped;
  for (int index = 0; index < 300; ++index) {
    const double size = std::ldexp(random() % 20, static_cast<int>(random() % 3) * 30 - 30);
    samples.push_back({size * (1 + random() % 2 * 0x1p-52), 1.0 + random() % 3});
  }
  std::vector<Sample> sorted = samples;
  std::ranges::sort(sorted, {}, &Sample::squared_mm);
  double before = 0;
  for (const Sample& sample : sorted) {
    EXPECT_EQ(distance_at_weight(distances, before + 0.5), std::sqrt(sample.squared_mm));
    before += sample.weight;
    EXPECT_EQ(distance_at_weight(distances, before), std::sqrt(sample.squared_mm));
  }
  EXPECT_EQ(distance_at_weight(distances, before + 1), std::sqrt(sorted.back().squared_mm));
}

TEST(SurfaceSelection, WeighsTheGroupedAndFarElementsOfAllParts) {
  std::mt19937 random(3);
  Areas areas{};
  std::iota(areas.begin(), areas.end(), 1);
  std::vector<Distances> parts;
  std::vector<Sample> sorted;
  for (const int count : {0, 1 << 16, 100'001}) {
    Distances& part = parts.emplace_back(Distances{.grouped = {{0.5, 7}}, .areas = &areas});
    sorted.push_back(part.grouped.front());
    for (int index = 0; index < count; ++index) {
      part.far.squared_mm.push_back(static_cast<double>(random()));
      part.far.codes.push_back(static_cast<std::uint8_t>(random()));
      sorted.push_back({part.far.squared_mm.back(), areas[part.far.codes.back()]});
    }
  }
  std::ranges::sort(sorted, {}, &Sample::squared_mm);
  double before = 0;
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const double after = before + sorted[index].weight;
    if (index % 15'000 == 0 || index + 1 == sorted.size()) {
      EXPECT_EQ(distance_at_weight(parts, before + 0.5), std::sqrt(sorted[index].squared_mm));
      EXPECT_EQ(distance_at_weight(parts, after), std::sqrt(sorted[index].squared_mm));
    }
    before = after;
  }
}

}  // namespace
}  // namespace voxtally::surface
