// Surface scores against their definitions, applied to every pair of elements of dense masks.
#include "measure/surface_distance.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>
#include <vector>

#include "measure/surface/areas.hpp"
#include "support/shapes.hpp"

namespace voxtally {
namespace {

using enum SurfaceConvention;

struct Dense {
  Grid grid;
  std::vector<char> voxels;

  Dense(const Grid& on, const Region& region) : grid(on), voxels(on.voxel_count()) {
    for (const Run& run : region) {
      std::fill_n(&voxels[run.row * grid.shape[0] + run.begin], run.end - run.begin, 1);
    }
  }

  [[nodiscard]] bool at(unsigned x, unsigned y, unsigned z) const {
    if (grid.dimensions == 2) z = 0;
    const auto [width, height, depth] = grid.shape;
    return x < width && y < height && z < depth && voxels[x + width * (y + height * z)] != 0;
  }

  [[nodiscard]] unsigned code(int x, int y, int z) const {
    unsigned code = 0;
    for (int bit = 0; bit < 8; ++bit) {
      if (at(x - 1 + bit % 2, y - 1 + bit / 2 % 2, z - 1 + bit / 4)) code |= 1U << bit;
    }
    return code;
  }

  [[nodiscard]] bool on_boundary(int x, int y, int z) const {
    return at(x, y, z) && !(at(x - 1, y, z) && at(x + 1, y, z) && at(x, y - 1, z) &&
                            at(x, y + 1, z) && at(x, y, z - 1) && at(x, y, z + 1));
  }
};

struct Element {
  double x, y, z, weight;
  double distance_mm = 0;
};

std::vector<Element> elements_of(const Dense& mask, SurfaceConvention convention) {
  const surface::Areas areas = surface::surfel_areas(mask.grid);
  const auto [width, height, depth] = mask.grid.shape;
  const auto [x_mm, y_mm, z_mm] = mask.grid.spacing_mm;
  std::vector<Element> elements;
  for (unsigned z = 0; z <= (mask.grid.dimensions == 2 ? 0 : depth); ++z) {
    for (unsigned y = 0; y <= height; ++y) {
      for (unsigned x = 0; x <= width; ++x) {
        const double weight =
            convention == kSurfel ? areas[mask.code(x, y, z)] : mask.on_boundary(x, y, z);
        if (weight > 0) elements.push_back({x * x_mm, y * y_mm, z * z_mm, weight});
      }
    }
  }
  return elements;
}

void find_nearest(std::vector<Element>& from, const std::vector<Element>& to) {
  for (Element& own : from) {
    double least = INFINITY;
    for (const Element *other = to.data(), *end = other + to.size(); other != end; ++other) {
      const double x = own.x - other->x;
      const double y = own.y - other->y;
      const double z = own.z - other->z;
      if (x * x + y * y + z * z < least) least = x * x + y * y + z * z;
    }
    own.distance_mm = std::sqrt(least);
  }
}

struct Summary {
  double share_within = 0, mean_mm = 0, percentile_mm = 0, largest_mm = 0;
};

Summary summarise(std::vector<Element> elements, bool weighted, double tolerance_mm) {
  std::ranges::sort(elements, {}, &Element::distance_mm);
  double total = 0;
  for (const Element& element : elements) total += element.weight;
  Summary summary{.largest_mm = elements.back().distance_mm};
  double share = 0;
  for (const Element& element : elements) {
    if (share < 0.95 - 1e-11) summary.percentile_mm = element.distance_mm;
    share += element.weight / total;
    summary.mean_mm += element.distance_mm * element.weight / total;
    if (element.distance_mm <= tolerance_mm) summary.share_within = share;
  }
  if (!weighted) {
    const double position = 0.95 * static_cast<double>(elements.size() - 1);
    summary.percentile_mm =
        std::lerp(elements[static_cast<std::size_t>(position)].distance_mm,
                  elements[static_cast<std::size_t>(std::ceil(position))].distance_mm,
                  std::fmod(position, 1));
  }
  return summary;
}

// Whether `voxel` belongs to the mask and touches one of its elements at that distance.
bool reaches(const Dense& mask, const std::vector<Element>& elements,
             const std::array<std::uint32_t, 3>& voxel, double distance_mm) {
  const auto touches = [&](double position_mm, int axis) {
    return std::abs(position_mm / mask.grid.spacing_mm[axis] - voxel[axis] - 0.5) < 0.6;
  };
  return mask.at(voxel[0], voxel[1], voxel[2]) &&
         std::ranges::any_of(elements, [&](const Element& element) {
           return std::abs(element.distance_mm - distance_mm) < 1e-9 && touches(element.x, 0) &&
                  touches(element.y, 1) && touches(element.z, 2);
         });
}

void expect_brute_force(const Grid& grid, const Region& reference, const Region& prediction,
                        SurfaceConvention convention, double tolerance_mm) {
  const Dense first(grid, reference);
  const Dense second(grid, prediction);
  std::vector<Element> forward = elements_of(first, convention);
  std::vector<Element> backward = elements_of(second, convention);
  find_nearest(forward, backward);
  find_nearest(backward, forward);
  std::vector<Element> both = forward;
  both.insert(both.end(), backward.begin(), backward.end());
  const Summary a = summarise(forward, convention == kSurfel, tolerance_mm);
  const Summary b = summarise(backward, convention == kSurfel, tolerance_mm);
  const Summary all = summarise(both, convention == kSurfel, tolerance_mm);

  const SurfaceScores scores =
      measure_surfaces(grid, reference, prediction, convention, tolerance_mm);
  EXPECT_NEAR(scores.nsd, all.share_within, 1e-9);
  EXPECT_NEAR(scores.hd_mm, all.largest_mm, 1e-9);
  EXPECT_NEAR(
      scores.hd95_mm,
      convention == kPooled ? all.percentile_mm : std::max(a.percentile_mm, b.percentile_mm), 1e-9);
  EXPECT_NEAR(scores.assd_mm, all.mean_mm, 1e-9);
  EXPECT_NEAR(scores.masd_mm, (a.mean_mm + b.mean_mm) / 2, 1e-9);
  EXPECT_TRUE(reaches(first, forward, scores.worst_voxel, all.largest_mm) ||
              reaches(second, backward, scores.worst_voxel, all.largest_mm));
}

// The standard fixes the engine's output but not that of its distributions.
class Maker {
 public:
  explicit Maker(unsigned seed) : engine_(seed) {}

  int below(int limit) { return static_cast<int>(engine_() % limit); }
  double real(double low, double high) { return low + (high - low) * below(1 << 30) / (1 << 30); }

  Grid grid(std::array<std::uint32_t, 3> most) {
    Grid grid{.dimensions = most[2] == 1 ? 2 : 3};
    const double skew = below(4) == 0 ? 30 : 3;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      grid.shape[axis] = below(6) == 0 ? 1 + below(most[axis]) : most[axis] - below(3);
      grid.spacing_mm[axis] = below(2) == 0 ? 1 : real(0.3, skew);
    }
    return grid;
  }

  /// An ellipsoid between two shares of its radius: solid from 0, else a hollow shell.
  Region ellipsoid(const Grid& grid, double inner, double size) {
    std::array<double, 3> centre{};
    for (int axis = 0; axis < 3; ++axis) centre[axis] = real(0.2, 0.8) * (grid.shape[axis] - 1);
    return shapes::where(grid, [&](int x, int y, int z) {
      const double radius =
          std::hypot((x - centre[0]) / grid.shape[0], (y - centre[1]) / grid.shape[1],
                     (z - centre[2]) / grid.shape[2]) /
          size;
      return inner <= radius && radius <= 1;
    });
  }

  Region noise(const Grid& grid, int voxels) {
    return shapes::where(
        grid, [&](int, int, int) { return below(static_cast<int>(grid.voxel_count())) < voxels; });
  }

  Region region(const Grid& grid) {
    Region region;
    while (region.empty()) region = maybe_empty_region(grid);
    return region;
  }

 private:
  Region maybe_empty_region(const Grid& grid) {
    switch (below(6)) {
      case 0:
        return noise(grid, static_cast<int>(grid.voxel_count()));
      case 1:
        return noise(grid, 1 + below(150));
      case 2:
        return ellipsoid(grid, 0.8, real(0.2, 0.4));
      case 3:
        return ellipsoid(grid, 0, real(0.1, 0.7));
      case 4:
        return noise(grid, 2);
      default: {
        const Region organ = ellipsoid(grid, 0, real(0.1, 0.3));
        return unite(organ, noise(grid, 4));
      }
    }
  }

  std::mt19937 engine_;
};

void check_random_pairs(std::array<std::uint32_t, 3> most, unsigned pairs) {
  for (unsigned seed = 0; seed < pairs; ++seed) {
    SCOPED_TRACE(seed);
    Maker maker(seed * 1000 + most[0]);
    const Grid grid = maker.grid(most);
    const Region reference = maker.region(grid);
    const Region prediction = maker.region(grid);
    expect_brute_force(grid, reference, prediction, static_cast<SurfaceConvention>(seed % 3),
                       maker.real(0.5, 12));
  }
}

TEST(SurfaceProperties, SmallDenseVolumes) { check_random_pairs({7, 6, 5}, 240); }
TEST(SurfaceProperties, Volumes) { check_random_pairs({21, 19, 20}, 45); }
TEST(SurfaceProperties, RowsThatCrossA64VoxelWord) { check_random_pairs({66, 9, 5}, 45); }
TEST(SurfaceProperties, LongColumns) { check_random_pairs({4, 65, 9}, 30); }
TEST(SurfaceProperties, ManyPlanes) { check_random_pairs({5, 5, 70}, 30); }
TEST(SurfaceProperties, Images) { check_random_pairs({130, 97, 1}, 60); }

}  // namespace
}  // namespace voxtally
