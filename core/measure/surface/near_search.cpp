#include "measure/surface/near_search.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace voxtally::surface {
namespace {

// Each slab outlines the planes within reach of its ends again, so it must be worth that.
constexpr std::ptrdiff_t kLeastRunsInSlab = 2000;
constexpr int kLeastPlanesInSlab = 16;

struct ShellWeight {
  int shell;
  double weight;
};

// One surface within some planes. Weights are kept by plane, so that their sum is the same
// wherever the slabs are cut.
struct Part {
  std::vector<ShellWeight> weights{};
  int last_shell = -1;
  NearResult result{};
};

using Parts = std::array<Part, 2>;

struct Search {
  Frame frame;
  std::array<const Region*, 2> regions;
  Elements elements;
  std::vector<Shell> shells;
  int reach;
  const Areas& areas;
  const Kernels& kernels;
};

FarElements far_elements(const Search& search, const Sweep& sweep, std::vector<Tile> tiles) {
  std::size_t count = 0;
  for (const Tile& tile : tiles) count += tile.size();
  FarElements far{std::move(tiles), std::vector<std::uint8_t>(count), std::vector<double>(count)};
  std::uint8_t* codes = far.codes.data();
  for (const Tile& tile : far.tiles) {
    search.kernels.codes(sweep.voxels, search.frame.offset(tile), tile.bits, codes);
    codes += tile.size();
  }
  return far;
}

// `weights` is all zeros before and after.
void sweep_plane(const Search& search, const SurfacePlanes& own, const SurfacePlanes& other,
                 std::vector<double>& weights, Part& part) {
  std::array<const std::uint32_t*, 2 * kReach + 1> targets{};
  for (int step = -search.reach; step <= search.reach; ++step) {
    targets[kReach + step] = other.surface(step);
  }
  const Sweep sweep{.shells = search.shells.data(),
                    .shell_count = static_cast<int>(search.shells.size()),
                    .targets = &targets[kReach],
                    .surface = own.surface(0),
                    .voxels = own.voxels(),
                    .areas = search.elements == Elements::kCorners ? search.areas.data() : nullptr,
                    .weights = weights.data()};
  int last_shell = -1;
  std::vector<Tile> left_tiles;
  for (const Tile& tile : own.tiles()) {
    const SweptTile swept = search.kernels.sweep(sweep, search.frame.offset(tile));
    last_shell = std::max(last_shell, swept.last_shell);
    if (swept.last_shell > part.last_shell) {
      part.last_shell = swept.last_shell;
      part.result.farthest = Tile{tile.origin, swept.last_found}.first_point();
    }
    const Tile left{tile.origin, swept.left};
    if (!left.empty()) left_tiles.push_back(left);
  }
  for (int shell = 0; shell <= last_shell; ++shell) {
    if (weights[shell] > 0) part.weights.push_back({shell, std::exchange(weights[shell], 0)});
  }
  if (!left_tiles.empty()) part.result.left.push_back(far_elements(search, sweep, left_tiles));
  part.result.surface.push_back(own.tiles());
}

// Sweeps consecutive planes of both surfaces.
class Slab {
 public:
  Slab(const Search& search, int begin)
      : search_(search),
        next_plane_(begin),
        planes_{planes_of(0, begin), planes_of(1, begin)},
        weights_(search.shells.size()) {}

  // Whenever a thread falls idle, it is given the later half of what is left, as a new slab.
  std::vector<Parts> sweep_to(int end, ThreadPool& pool) {
    for (; next_plane_ < end; ++next_plane_) {
      if (const int cut = pool.has_idle_thread() ? halving_plane(end) : end; cut < end) {
        auto halves = pool.map(2, [&](std::size_t half) {
          return half == 0 ? sweep_to(cut, pool) : Slab(search_, cut).sweep_to(end, pool);
        });
        std::ranges::move(halves[1], std::back_inserter(halves[0]));
        return std::move(halves[0]);
      }
      for (SurfacePlanes& side : planes_) side.advance();
      for (int side = 0; side < 2; ++side) {
        if (planes_[side].tiles().empty()) continue;
        sweep_plane(search_, planes_[side], planes_[1 - side], weights_, parts_[side]);
      }
    }
    std::vector<Parts> slabs;
    slabs.push_back(std::move(parts_));
    return slabs;
  }

 private:
  [[nodiscard]] SurfacePlanes planes_of(int side, int begin) const {
    return {search_.frame, *search_.regions[side], search_.elements,
            begin,         search_.reach,          search_.kernels};
  }

  // The plane that halves the runs which are left before `end`, or `end` if they are too few.
  [[nodiscard]] int halving_plane(int end) const {
    const Region& larger = *std::ranges::max(search_.regions, {}, &Region::size);
    const auto plane_of = [&](const Run& run) {
      return static_cast<int>(run.row / search_.frame.rows_in_plane());
    };
    const auto first = std::ranges::lower_bound(larger, next_plane_, {}, plane_of);
    const auto half = (std::ranges::lower_bound(larger, end, {}, plane_of) - first) / 2;
    if (half < kLeastRunsInSlab) return end;
    const int cut = plane_of(first[half]);
    return std::min(cut - next_plane_, end - cut) >= kLeastPlanesInSlab ? cut : end;
  }

  const Search& search_;
  int next_plane_;
  std::array<SurfacePlanes, 2> planes_;
  std::vector<double> weights_;
  Parts parts_;
};

NearResult joined(const Search& search, std::vector<Parts>& slabs, std::size_t side) {
  NearResult all;
  std::vector<double> weights(search.shells.size());
  int last_shell = -1;
  for (Parts& slab : slabs) {
    Part& part = slab[side];
    std::ranges::move(part.result.left, std::back_inserter(all.left));
    std::ranges::move(part.result.surface, std::back_inserter(all.surface));
    for (const auto& [shell, weight] : part.weights) weights[shell] += weight;
    if (part.last_shell > last_shell) {
      last_shell = part.last_shell;
      all.farthest = part.result.farthest;
    }
  }
  for (int shell = 0; shell <= last_shell; ++shell) {
    if (weights[shell] > 0)
      all.samples.push_back({search.shells[shell].squared_mm, weights[shell]});
  }
  return all;
}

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
                                      Elements elements, const Areas& areas, const Kernels& kernels,
                                      ThreadPool& pool) {
  const Frame frame(grid, *regions[0], *regions[1]);
  std::vector<Shell> shells = shells_within_reach(grid);
  std::erase_if(shells, [&](const Shell& shell) { return shell.z >= frame.planes(); });
  const int reach = std::ranges::max(shells, {}, &Shell::z).z;
  const Search search{frame, regions, elements, std::move(shells), reach, areas, kernels};
  const int first = frame.origin()[2];
  std::vector<Parts> slabs = Slab(search, first).sweep_to(first + frame.planes(), pool);
  return {joined(search, slabs, 0), joined(search, slabs, 1)};
}

}  // namespace voxtally::surface
