#include "image/mask.hpp"

namespace voxtally {
namespace {

// Halving keeps the cost at runs × log(labels) for maps with thousands of labels.
Region unite_all(std::span<const Region* const> regions) {
  if (regions.empty()) return {};
  if (regions.size() == 1) return *regions[0];
  const std::size_t half = regions.size() / 2;
  return unite(unite_all(regions.first(half)), unite_all(regions.subspan(half)));
}

}  // namespace

Region region_of(const Mask& mask, std::span<const Label> labels) {
  Region background;
  std::vector<const Region*> parts;
  for (const Label label : labels) {
    if (label == 0) {
      background = subtract(whole(mask.grid), foreground(mask));
      parts.push_back(&background);
    } else if (const auto found = mask.regions.find(label); found != mask.regions.end()) {
      parts.push_back(&found->second);
    }
  }
  return unite_all(parts);
}

Region foreground(const Mask& mask) {
  std::vector<const Region*> parts;
  parts.reserve(mask.regions.size());
  for (const auto& [label, region] : mask.regions) parts.push_back(&region);
  return unite_all(parts);
}

Region whole(const Grid& grid) {
  Region region(std::size_t{grid.shape[1]} * grid.shape[2]);
  for (std::uint32_t row = 0; row < region.size(); ++row) region[row] = {row, 0, grid.shape[0]};
  return region;
}

}  // namespace voxtally
