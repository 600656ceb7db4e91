#include <gtest/gtest.h>

#include <cmath>

#include "base/error.hpp"
#include "base/random.hpp"
#include "stats/draws.hpp"
#include "stats/groups.hpp"
#include "stats/pairs.hpp"
#include "stats/ranks.hpp"
#include "stats/suspects.hpp"

namespace voxtally::stats {
namespace {

using Names = std::vector<std::string>;
using Values = std::vector<double>;

TEST(Draws, CountWhatTheGeneratorPicks) {
  constexpr std::size_t kPatients = 37;
  const Draws draws(kPatients, {.draws = 21, .seed = 5}, "name");
  Random random(5, "name");
  for (std::size_t draw = 0; draw < 21; ++draw) {
    std::vector<int> counts(kPatients);
    for (std::size_t pick = 0; pick < kPatients; ++pick) ++counts[random.below(kPatients)];
    for (std::size_t patient = 0; patient < kPatients; ++patient) {
      ASSERT_EQ(draws.batch(draw / kLanes)[patient * kLanes + draw % kLanes], counts[patient]);
    }
  }
}

TEST(Draws, RefuseWhatWouldNotFitInMemory) {
  EXPECT_THROW(Draws(30'000, {.draws = kMostDraws}, ""), Error);
}

TEST(Draws, OrderNumericIdsAsTextWithoutTheirZeros) {
  const Names ids{"002", "010", "100"};
  EXPECT_EQ(draw_positions(ids, ids, false), (Rows{0, 1, 2}));
  EXPECT_EQ(draw_positions(ids, ids, true), (Rows{2, 0, 1}));
  const Names mixed{"002", "010", "a"};
  EXPECT_EQ(draw_positions(mixed, mixed, true), (Rows{0, 1, 2}));
}

TEST(Summary, CountsUndefinedDrawsAndLeavesThemOut) {
  Estimate estimate{.value = 50, .draws = {kUndefined, kUndefined}};
  for (int draw = 100; draw >= 0; --draw) estimate.draws.push_back(draw);
  const Summary summary = summarise(estimate);
  EXPECT_EQ(summary.undefined_draws, 2);
  EXPECT_DOUBLE_EQ(summary.interval.low, 2.5);
  EXPECT_DOUBLE_EQ(summary.interval.high, 97.5);
  EXPECT_DOUBLE_EQ(summary.se, std::sqrt(101 * 102 / 12.0));
}

TEST(BootstrapTest, HasNoFloorFromTheDrawsButOneFromThePatients) {
  EXPECT_LT(bootstrap_test(1, 0.1, 1000).p_greater, 1e-20);
  EXPECT_EQ(bootstrap_test(1, 0, 4).p_greater, 1.0 / 16);
  EXPECT_EQ(bootstrap_test(0, 0, 4).two_sided(), 1);
}

TEST(Ranks, ShareTiesAndTheChanceOfBeingFirst) {
  const std::vector<Estimate> models{{.value = 0.1 + 0.2, .draws = {1, 1, 1, kUndefined}},
                                     {.value = 0.3, .draws = {1, 0, 2, 0}},
                                     {.value = 0.1, .draws = {0, 0, 0, -1}},
                                     {}};
  EXPECT_EQ(ranks_of(models, Direction::kHigher), (std::vector<std::size_t>{1, 1, 3, 0}));
  const std::vector<RankSpread> spreads = rank_spreads(models, Direction::kHigher);
  EXPECT_EQ(spreads[0].chance_first, 1.5 / 4);
  EXPECT_EQ(spreads[1].chance_first, 2.5 / 4);
  EXPECT_EQ(spreads[0].high, 3);
  EXPECT_EQ(spreads[2].low, 2);
  EXPECT_EQ(spreads[3].low, 0);
}

TEST(Pairs, LetARightlyEmptyPredictionBeatAFalsePositive) {
  const Resampler resampler(nullptr, all_rows(4));
  ComparedModels models{
      .metric = {.blank_is_best = true},
      .values = {{kUndefined, kUndefined, kUndefined, 0.9}, {0, 0, kUndefined, 0.8}},
      .rows = all_rows(4),
      .resampler = &resampler};
  EXPECT_EQ(test_pair(models, 0, 1).pairs, 3);
  EXPECT_EQ(test_pair(models, 0, 1).p_greater, 1.0 / 8);
  models.metric.blank_is_best = false;
  EXPECT_EQ(test_pair(models, 0, 1).pairs, 1);
}

TEST(Groups, BinMapAndCross) {
  const Cohort cohort{
      .case_ids = {"a", "b", "c", "d"},
      .attributes = {{"age", {"40", "39,5", "", "100"}}, {"sex", {"M", "Male", "f", "F"}}}};
  const std::vector<SubgroupSpec> specs{{.column = "age", .bins = {40, 60}},
                                        {.column = "sex", .map = {{"male", "M"}, {"female", "F"}}},
                                        {.cross = {"sex", "age"}}};
  Names ids;
  for (const Grouping& grouping : group_cases(cohort, specs)) {
    for (const Group& group : grouping.groups) {
      ids.push_back(group_id(grouping.columns, group.values) + ": ");
      for (const std::uint32_t row : group.rows) ids.back() += cohort.case_ids[row];
    }
  }
  EXPECT_EQ(ids, (Names{"age=<40: b", "age=40 to <60: a", "age=60+: d", "age=unknown: c",
                        "sex=F: cd", "sex=M: ab", "sex=F & age=60+: d", "sex=F & age=unknown: c",
                        "sex=M & age=<40: b", "sex=M & age=40 to <60: a"}));
  EXPECT_THROW(group_cases(cohort, std::vector<SubgroupSpec>{{.column = "sex", .bins = {1}}}),
               Error);
}

TEST(Suspects, NeedNearlyAllModelsToFailBadly) {
  std::vector<Values> models(5, Values(20, 0.9));
  for (std::size_t model = 0; model < 5; ++model) {
    models[model][0] = 0.88;
    if (model < 3) models[model][1] = 0.1;
    if (model < 4) models[model][2] = 0.1;
  }
  const std::vector<std::span<const double>> values(models.begin(), models.end());
  const std::vector<Suspect> suspects = find_suspects(values, {});
  ASSERT_EQ(suspects.size(), 1);
  EXPECT_EQ(suspects[0].row, 2);
  EXPECT_EQ(suspects[0].failing, 4);
  EXPECT_TRUE(find_suspects(values, {.better = Direction::kLower}).empty());
}

}  // namespace
}  // namespace voxtally::stats
