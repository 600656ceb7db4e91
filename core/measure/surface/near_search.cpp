#include "measure/surface/near_search.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace voxtally::surface {
namespace {

struct Search {
  Frame frame;
  Elements elements;
  std::vector<Shell> shells;
  int reach;
  const Areas& areas;
  const Kernels& kernels;
};

// The search from one surface, a plane at a time.
class Side {
 public:
  Side(const Search& search, const Region& region)
      : search_(search),
        planes_(search.frame, region, search.elements, search.reach, search.kernels),
        plane_weights_(search.shells.size()),
        weights_(search.shells.size()) {}

  void advance() { planes_.advance(); }

  void sweep_plane(const Side& other) {
    const std::vector<Tile>& tiles = planes_.tiles();
    if (tiles.empty()) return;
    std::array<const std::uint32_t*, 2 * kReach + 1> targets{};
    for (int step = -search_.reach; step <= search_.reach; ++step) {
      targets[kReach + step] = other.planes_.surface(step);
    }
    const bool has_areas = search_.elements == Elements::kCorners;
    const Sweep sweep{.shells = search_.shells.data(),
                      .shell_count = static_cast<int>(search_.shells.size()),
                      .targets = &targets[kReach],
                      .surface = planes_.surface(0),
                      .voxels = planes_.voxels(),
                      .areas = has_areas ? search_.areas.data() : nullptr,
                      .weights = plane_weights_.data()};
    for (const Tile& tile : tiles) {
      const SweptTile swept = search_.kernels.sweep(sweep, search_.frame.offset(tile));
      if (swept.last_shell > last_shell_) {
        last_shell_ = swept.last_shell;
        result_.farthest = Tile{tile.origin, swept.last_found}.first_point();
      }
      if (const Tile left{tile.origin, swept.left}; !left.empty()) leave(left, sweep.voxels);
    }
    // Summing by plane keeps the rounding small.
    for (int shell = 0; shell <= last_shell_; ++shell) {
      weights_[shell] += std::exchange(plane_weights_[shell], 0);
    }
    result_.surface.insert(result_.surface.end(), tiles.begin(), tiles.end());
  }

  NearResult finish() && {
    for (int shell = 0; shell <= last_shell_; ++shell) {
      if (weights_[shell] == 0) continue;
      result_.samples.push_back({search_.shells[shell].squared_mm, weights_[shell]});
    }
    result_.left.squared_mm.resize(result_.left.codes.size());
    return std::move(result_);
  }

 private:
  void leave(const Tile& tile, const VoxelRows& voxels) {
    FarElements& left = result_.left;
    left.tiles.push_back(tile);
    const std::size_t first = left.codes.size();
    left.codes.resize(first + tile.size());
    search_.kernels.codes(voxels, search_.frame.offset(tile), tile.bits, &left.codes[first]);
  }

  const Search& search_;
  SurfacePlanes planes_;
  // Both by shell.
  std::vector<double> plane_weights_;
  std::vector<double> weights_;
  int last_shell_ = -1;
  NearResult result_;
};

}  // namespace

std::vector<Shell> shells_within_reach(const Grid& grid) {
  const auto squared = [&](int axis, int steps) {
    const double length_mm = steps * grid.spacing_mm[axis];
    return length_mm * length_mm;
  };
  double limit = squared(0, kReach + 1);
  for (int axis = 1; axis < grid.dimensions; ++axis) {
    limit = std::min(limit, squared(axis, kReach + 1));
  }
  std::vector<Shell> shells;
  for (int z = 0; z <= (grid.dimensions == 2 ? 0 : kReach); ++z) {
    for (int y = 0; y <= kReach; ++y) {
      for (int x = 0; x <= kReach; ++x) {
        const double squared_mm = squared(0, x) + squared(1, y) + squared(2, z);
        if (squared_mm <= limit) shells.push_back({x, y, z, squared_mm});
      }
    }
  }
  std::ranges::sort(shells, {}, [](const Shell& shell) {
    return std::tuple(shell.squared_mm, shell.z, shell.y, shell.x);
  });
  return shells;
}

std::array<NearResult, 2> search_near(const Grid& grid, std::array<const Region*, 2> regions,
                                      Elements elements, const Areas& areas,
                                      const Kernels& kernels) {
  const Frame frame(grid, *regions[0], *regions[1]);
  std::vector<Shell> shells = shells_within_reach(grid);
  std::erase_if(shells, [&](const Shell& shell) { return shell.z >= frame.planes(); });
  const int reach = std::ranges::max(shells, {}, &Shell::z).z;
  const Search search{frame, elements, std::move(shells), reach, areas, kernels};
  Side first(search, *regions[0]);
  Side second(search, *regions[1]);
  for (int plane = 0; plane < frame.planes(); ++plane) {
    first.advance();
    second.advance();
    first.sweep_plane(second);
    second.sweep_plane(first);
  }
  return {std::move(first).finish(), std::move(second).finish()};
}

}  // namespace voxtally::surface
