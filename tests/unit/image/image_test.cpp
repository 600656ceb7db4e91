#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "image/mask.hpp"

namespace voxtally {
namespace {

constexpr std::uint32_t kRowLength = 8;
using Voxels = std::bitset<32>;

Region runs_of(const Voxels& voxels) {
  Region region;
  for (std::uint32_t at = 0; at < voxels.size(); ++at) {
    if (voxels[at]) append_run(region, {at / kRowLength, at % kRowLength, at % kRowLength + 1});
  }
  return region;
}

TEST(Region, SetOperationsAgreeWithBits) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Voxels left(random());
    const Voxels right(trial % 10 == 0 ? 0 : random());
    EXPECT_EQ(unite(runs_of(left), runs_of(right)), runs_of(left | right));
    EXPECT_EQ(intersect(runs_of(left), runs_of(right)), runs_of(left & right));
    EXPECT_EQ(subtract(runs_of(left), runs_of(right)), runs_of(left & ~right));
    EXPECT_EQ(shared_voxel_count(runs_of(left), runs_of(right)), (left & right).count());
  }
}

TEST(Mask, LabelZeroIsWhatNoOtherLabelHas) {
  const Mask mask{{.shape = {kRowLength, 2, 2}}, {{1, runs_of(0x0F)}, {2, runs_of(0xF00)}}};
  EXPECT_EQ(region_of(mask, std::vector<Label>{0, 2}), runs_of(~Voxels(0x0F)));
  EXPECT_EQ(foreground(mask), runs_of(0xF0F));
}

}  // namespace
}  // namespace voxtally
