#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "base/error.hpp"
#include "model/case_table.hpp"
#include "model/mask.hpp"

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

CaseTable table_of(const std::vector<std::string>& ids) {
  CaseTableBuilder builder({"declared"});
  for (const std::string& id : ids) {
    CaseRow row;
    if (id == "b") row.add("10", "lesions", {1, 2});
    if (id != "a") row.add("10", "lesions", {3, 4});
    if (id != "b") row.add("2", "dice", {0.5});
    row.tally("rule");
    builder.append(id, row);
  }
  return std::move(builder).finish();
}

TEST(CaseTable, CellsHoldTheirOwnRecords) {
  const CaseTable table = table_of({"a", "b", "c"});
  EXPECT_EQ(table.classes, (std::vector<std::string>{"declared", "2", "10"}));
  EXPECT_EQ(table.find("10", "lesions")->offsets, (std::vector<std::uint32_t>{0, 0, 4, 6}));
  EXPECT_EQ(table.find("2", "dice")->offsets, (std::vector<std::uint32_t>{0, 1, 1, 2}));
  EXPECT_EQ(table.find("declared", "dice"), nullptr);
}

TEST(CaseTable, ShardsMergeIntoTheSingleRun) {
  std::vector<CaseTable> shards{table_of({"b"}), table_of({"a", "c"})};
  EXPECT_EQ(merge_tables(shards, {"declared"}), table_of({"a", "b", "c"}));
  shards.push_back(table_of({"c"}));
  EXPECT_THROW(merge_tables(shards, {"declared"}), Error);
}

}  // namespace
}  // namespace voxtally
