// Matching and connected components, against brute force on dense arrays.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "measure/components.hpp"
#include "measure/matching.hpp"

namespace voxtally {
namespace {

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
using Gains = std::vector<std::vector<double>>;

double best_total(const Gains& gains, std::size_t reference = 0, unsigned used = 0) {
  if (reference == gains.size()) return 0;
  double best = best_total(gains, reference + 1, used);
  for (std::size_t prediction = 0; prediction < gains[reference].size(); ++prediction) {
    const double gain = gains[reference][prediction];
    if (gain == 0 || (used >> prediction & 1) != 0) continue;
    best = std::max(best, gain + best_total(gains, reference + 1, used | 1U << prediction));
  }
  return best;
}

TEST(Matching, GivesUpTheBestPairForABetterTotal) {
  const std::vector<Candidate> candidates{{0, 0, 0.9}, {0, 1, 0.6}, {1, 0, 0.5}};
  EXPECT_EQ(best_matching(candidates), (Pairs{{0, 1}, {1, 0}}));
}

TEST(Matching, LeavesAnItemUnmatchedForABetterTotal) {
  const std::vector<Candidate> candidates{{0, 0, 0.1}, {1, 0, 0.9}, {1, 1, 0.1}};
  EXPECT_EQ(best_matching(candidates), (Pairs{{1, 0}}));
  EXPECT_EQ(best_matching({}), Pairs{});
}

TEST(Matching, TakesTheLowestOfEqualPredictions) {
  const std::vector<Candidate> candidates{{3, 7, 1}, {3, 2, 1}, {3, 5, 1}};
  EXPECT_EQ(best_matching(candidates), (Pairs{{3, 2}}));
}

TEST(Matching, ReachesTheTotalOfBruteForceInAnyOrder) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    Gains gains(1 + random() % 6, std::vector<double>(1 + random() % 6));
    const unsigned levels = trial % 2 == 0 ? 3 : 1024;  // Many ties, then few.
    std::vector<Candidate> candidates;
    for (std::size_t reference = 0; reference < gains.size(); ++reference) {
      for (std::size_t prediction = 0; prediction < gains[0].size(); ++prediction) {
        if (random() % 5 < 2) continue;
        gains[reference][prediction] = static_cast<double>(1 + random() % levels) / 1024;
        candidates.push_back({reference, prediction, gains[reference][prediction]});
      }
    }
    const Pairs pairs = best_matching(candidates);
    std::ranges::reverse(candidates);
    EXPECT_EQ(best_matching(candidates), pairs);
    double total = 0;
    std::map<std::size_t, int> uses;
    for (const auto& [reference, prediction] : pairs) {
      total += gains[reference][prediction];
      EXPECT_EQ(++uses[prediction], 1);
    }
    ASSERT_EQ(total, best_total(gains)) << "trial " << trial;
  }
}

TEST(Matching, ShiftsALongChainForItsLastItem) {
  constexpr std::size_t kLength = 20'000;
  std::vector<Candidate> candidates{{kLength, kLength, 2}};
  for (std::size_t item = 0; item < kLength; ++item) {
    candidates.push_back({item, item, 1});
    candidates.push_back({item, item + 1, 1.00001});
  }
  const Pairs pairs = best_matching(candidates);
  ASSERT_EQ(pairs.size(), kLength + 1);
  EXPECT_TRUE(std::ranges::all_of(pairs, [](auto pair) { return pair.first == pair.second; }));
}

using Voxel = std::array<int, 3>;

struct Scatter {
  Scatter(const Grid& grid, unsigned percent, std::mt19937& random) {
    for (std::uint32_t row = 0; row < grid.shape[1] * grid.shape[2]; ++row) {
      for (std::uint32_t i = 0; i < grid.shape[0]; ++i) {
        if (random() % 100 >= percent) continue;
        append_run(region, {row, i, i + 1});
        voxels.push_back({int(i), int(row % grid.shape[1]), int(row / grid.shape[1])});
      }
    }
    parts.assign(voxels.size(), kUnvisited);
    for (std::size_t voxel = 0; voxel < voxels.size(); ++voxel) {
      if (parts[voxel] == kUnvisited) flood(voxel, count++);
    }
  }

  void flood(std::size_t voxel, std::uint32_t part) {
    parts[voxel] = part;
    for (std::size_t other = 0; other < voxels.size(); ++other) {
      const auto near = [&](int axis) {
        return std::abs(voxels[voxel][axis] - voxels[other][axis]) <= 1;
      };
      if (parts[other] == kUnvisited && near(0) && near(1) && near(2)) flood(other, part);
    }
  }

  static constexpr std::uint32_t kUnvisited = ~0U;
  Region region;
  std::vector<Voxel> voxels;
  std::vector<std::uint32_t> parts;
  std::uint32_t count = 0;
};

Grid random_grid(std::mt19937& random) {
  Grid grid{.spacing_mm = {0.7, 1.3, 2.5}};
  for (std::uint32_t& length : grid.shape) length = 1 + random() % 9;
  return grid;
}

TEST(Components, EqualAFloodFill) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const Grid grid = random_grid(random);
    const Scatter scatter(grid, 3 + trial % 25, random);
    const Components components = connected_components(grid, scatter.region);
    std::vector<std::uint32_t> parts;
    for (std::size_t run = 0; run < scatter.region.size(); ++run) {
      parts.resize(parts.size() + scatter.region[run].end - scatter.region[run].begin,
                   components.part_of_run[run]);
    }
    ASSERT_EQ(parts, scatter.parts) << "trial " << trial;
    ASSERT_EQ(components.count(), scatter.count);
    const std::vector<Region> regions = separate(components);
    for (std::uint32_t part = 0; part < scatter.count; ++part) {
      EXPECT_EQ(components.voxels[part], std::ranges::count(parts, part));
      EXPECT_EQ(components.voxels[part], voxel_count(regions[part]));
    }
  }
}

TEST(Components, OverlapAsTheirVoxelsDo) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid = random_grid(random);
    const Scatter reference(grid, 12, random);
    const Scatter prediction(grid, 20, random);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t> counts;
    for (std::size_t a = 0; a < reference.voxels.size(); ++a) {
      const auto b = std::ranges::find(prediction.voxels, reference.voxels[a]);
      if (b == prediction.voxels.end()) continue;
      ++counts[{reference.parts[a], prediction.parts[b - prediction.voxels.begin()]}];
    }
    std::vector<SharedVoxels> expected;
    for (const auto& [pair, count] : counts) expected.push_back({pair.first, pair.second, count});
    ASSERT_EQ(overlapping_parts(connected_components(grid, reference.region),
                                connected_components(grid, prediction.region)),
              expected);
  }
}

TEST(Components, AreMostWhereEverySecondVoxelIsSet) {
  const Grid grid{.shape = {5, 4, 3}};
  Region region;
  for (const std::uint32_t row : {0, 2, 8, 10}) {
    for (const std::uint32_t i : {0, 2, 4}) region.push_back({row, i, i + 1});
  }
  EXPECT_EQ(connected_components(grid, region).count(), 12);
  EXPECT_EQ(most_components(grid), 12);
}

TEST(Diameter, IsTheLargestDistanceOfAnyPair) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const Grid grid = random_grid(random);
    const Scatter scatter(grid, 2 + trial % 30, random);
    double longest = 0;
    for (const Voxel& a : scatter.voxels) {
      for (const Voxel& b : scatter.voxels) {
        longest = std::max(
            longest, std::hypot(0.7 * (a[0] - b[0]), 1.3 * (a[1] - b[1]), 2.5 * (a[2] - b[2])));
      }
    }
    ASSERT_NEAR(longest_diameter_mm(grid, scatter.region), longest, 1e-12) << "trial " << trial;
  }
}

}  // namespace
}  // namespace voxtally
