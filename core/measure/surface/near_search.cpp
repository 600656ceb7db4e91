#include "measure/surface/near_search.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace voxtally::surface {
namespace {

// Each slab outlines the planes within reach of its ends again, so it must be worth that.
constexpr std::size_t kLeastRunsInSlab = 4000;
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

struct Search {
  Frame frame;
  std::array<const Region*, 2> regions;
  Elements elements;
  std::vector<Shell> shells;
  int reach;
  const Areas& areas;
  const Kernels& kernels;
};

template <class Item>
void append(std::vector<Item>& all, std::vector<Item>&& more) {
  if (all.empty()) {
    all = std::move(more);
  } else {
    all.insert(all.end(), more.begin(), more.end());
    more = std::vector<Item>();
  }
}

void keep_for_later(const Search& search, const Sweep& sweep, const Tile& tile,
                    NearResult& result) {
  result.left.push_back(tile);
  const std::size_t first = result.left_codes.size();
  result.left_codes.resize(first + tile.size());
  search.kernels.codes(sweep.voxels, search.frame.offset(tile), tile.bits,
                       &result.left_codes[first]);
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
  for (const Tile& tile : own.tiles()) {
    const SweptTile swept = search.kernels.sweep(sweep, search.frame.offset(tile));
    last_shell = std::max(last_shell, swept.last_shell);
    if (swept.last_shell > part.last_shell) {
      part.last_shell = swept.last_shell;
      part.result.farthest = Tile{tile.origin, swept.last_found}.first_point();
    }
    const Tile left{tile.origin, swept.left};
    if (!left.empty()) keep_for_later(search, sweep, left, part.result);
  }
  for (int shell = 0; shell <= last_shell; ++shell) {
    if (weights[shell] > 0) part.weights.push_back({shell, std::exchange(weights[shell], 0)});
  }
  part.result.surface.insert(part.result.surface.end(), own.tiles().begin(), own.tiles().end());
}

std::array<Part, 2> sweep_slab(const Search& search, int begin, int end) {
  const auto planes_of = [&](const Region* region) {
    return SurfacePlanes(search.frame, *region, search.elements, begin, search.reach,
                         search.kernels);
  };
  std::array planes{planes_of(search.regions[0]), planes_of(search.regions[1])};
  std::vector<double> weights(search.shells.size());
  std::array<Part, 2> parts;
  for (int z = begin; z < end; ++z) {
    for (SurfacePlanes& side : planes) side.advance();
    for (int side = 0; side < 2; ++side) {
      if (planes[side].tiles().empty()) continue;
      sweep_plane(search, planes[side], planes[1 - side], weights, parts[side]);
    }
  }
  return parts;
}

NearResult joined(const Search& search, std::vector<std::array<Part, 2>>& slabs, int side) {
  NearResult all;
  std::vector<double> weights(search.shells.size());
  int last_shell = -1;
  for (std::array<Part, 2>& slab : slabs) {
    Part& part = slab[side];
    for (const auto& [shell, weight] : part.weights) weights[shell] += weight;
    if (part.last_shell > last_shell) {
      last_shell = part.last_shell;
      all.farthest = part.result.farthest;
    }
    append(all.left, std::move(part.result.left));
    append(all.left_codes, std::move(part.result.left_codes));
    append(all.surface, std::move(part.result.surface));
  }
  for (int shell = 0; shell <= last_shell; ++shell) {
    if (weights[shell] > 0)
      all.samples.push_back({search.shells[shell].squared_mm, weights[shell]});
  }
  return all;
}

// The planes at which slabs begin and end, chosen so that slabs hold about equally many runs.
std::vector<int> slab_cuts(const Search& search, int threads) {
  const Region& larger = *std::ranges::max(search.regions, {}, &Region::size);
  const std::size_t slabs = std::min<std::size_t>(threads, larger.size() / kLeastRunsInSlab);
  const int end = search.frame.origin()[2] + search.frame.planes();
  std::vector<int> cuts{search.frame.origin()[2]};
  for (std::size_t slab = 1; slab < slabs; ++slab) {
    const auto cut =
        static_cast<int>(larger[larger.size() / slabs * slab].row / search.frame.rows_in_plane());
    if (std::min(cut - cuts.back(), end - cut) >= kLeastPlanesInSlab) cuts.push_back(cut);
  }
  cuts.push_back(end);
  return cuts;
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
  const std::vector<int> cuts = slab_cuts(search, pool.threads());
  std::vector<std::array<Part, 2>> slabs(cuts.size() - 1);
  if (slabs.size() == 1) {
    slabs[0] = sweep_slab(search, cuts[0], cuts[1]);
  } else {
    pool.for_each(slabs.size(), [&](std::size_t slab) {
      slabs[slab] = sweep_slab(search, cuts[slab], cuts[slab + 1]);
    });
  }
  return {joined(search, slabs, 0), joined(search, slabs, 1)};
}

}  // namespace voxtally::surface
