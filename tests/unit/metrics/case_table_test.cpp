#include "metrics/case_table.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"

namespace voxtally {
namespace {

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
