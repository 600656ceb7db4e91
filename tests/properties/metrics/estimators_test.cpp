// Each estimator against its definition, applied to cases that are repeated by their weights.
#include "metrics/estimators.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/random.hpp"
#include "metrics/curves.hpp"
#include "metrics/group_scores.hpp"
#include "metrics/lane_kernels.hpp"

namespace voxtally {
namespace {

using Record = std::vector<double>;
using Records = std::vector<Record>;
// From the records of one class, and the number of cases, to its score.
using Definition = std::function<double(const Records& records, double cases)>;

constexpr double kNever = -std::numeric_limits<double>::infinity();

CaseTable random_table(Random& random, std::size_t cases) {
  CaseTableBuilder builder({"a", "b", "absent"});
  const auto pick = [&](std::uint32_t bound) { return static_cast<double>(random.below(bound)); };
  for (std::size_t index = 0; index < cases; ++index) {
    CaseRow row;
    for (const char* name : {"a", "b"}) {
      if (pick(4) > 0) row.add(name, "value", {pick(3) == 0 ? pick(2) : random.uniform()});
      row.add(name, "counts", {pick(3), pick(2), pick(2), pick(9)});
      row.add(name, "bins", {pick(4), random.uniform() - 0.5});
      // Class b has records that stand for several hits or false alarms.
      const std::uint32_t most = name[0] == 'a' ? 1 : 3;
      for (double left = pick(4); left > 0; --left) {
        const double hit = pick(3) == 0 ? 1 : 0;
        const double size = 1 + pick(most);
        row.add(name, "ranked",
                {hit * pick(5) == 1 ? kNever : pick(12), hit * size, (1 - hit) * size});
      }
    }
    builder.append(std::to_string(1000 + index), row);
  }
  return std::move(builder).finish();
}

double sum_where(const Records& records, int field, double least = kNever) {
  double sum = 0;
  for (const Record& record : records) sum += record[0] >= least ? record[field] : 0;
  return sum;
}

void expect_same(double found, double expected) {
  if (std::isnan(expected)) {
    EXPECT_TRUE(std::isnan(found)) << found;
  } else {
    EXPECT_NEAR(found, expected, 1e-12);
  }
}

void check(const EstimatorFactory& prepare, const char* quantity, const Definition& definition) {
  Random random(3, quantity);
  for (const std::size_t cases : {1, 2, 5, 17, 48, 70}) {
    const CaseTable table = random_table(random, cases);
    std::vector<std::uint32_t> rows;
    std::vector<std::uint16_t> weights;
    for (std::uint32_t row = 0; row < cases; ++row) {
      if (random.below(8) > 0) rows.push_back(row);
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        weights.push_back(random.below(lane % 4 + 1));
    }
    std::vector<double> scores(4 * kLanes);
    prepare(table, rows)->estimate(weights, scores);

    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      double sum = 0;
      double defined = 0;
      for (std::size_t output = 0; output < 3; ++output) {
        const Column* column = table.find(table.classes[output], quantity);
        Records records;
        double drawn = 0;
        for (const std::uint32_t row : rows) {
          for (int copy = 0; column != nullptr && copy < weights[row * kLanes + lane]; ++copy) {
            drawn += 1;
            for (auto cell = column->cell(row); !cell.empty(); cell = cell.subspan(column->width)) {
              records.emplace_back(cell.begin(), cell.begin() + column->width);
            }
          }
        }
        const double expected = records.empty() ? kUndefined : definition(records, drawn);
        expect_same(scores[output * kLanes + lane], expected);
        sum += std::isnan(expected) ? 0 : expected;
        defined += std::isnan(expected) ? 0 : 1;
      }
      expect_same(scores[3 * kLanes + lane], sum / defined);
    }
  }
}

TEST(Estimators, Mean) {
  check(mean_of("value"), "value",
        [](const Records& records, double) { return sum_where(records, 0) / records.size(); });
}

TEST(Estimators, Quantile) {
  for (const double share : {0.0, 0.05, 0.5, 1.0}) {
    check(quantile_of("value", share), "value", [&](Records records, double) {
      std::ranges::sort(records);
      const double at = share * (records.size() - 1);
      return std::lerp(records[std::floor(at)][0], records[std::ceil(at)][0], at - std::floor(at));
    });
  }
}

TEST(Estimators, Counts) {
  check(from_counts("counts", f1_score), "counts", [](const Records& records, double) {
    const double twice = 2 * sum_where(records, 0);
    return twice / (twice + sum_where(records, 1) + sum_where(records, 2));
  });
  check(share_of("counts", kTrueNegative, kFalsePositive), "counts",
        [](const Records& records, double) {
          return sum_where(records, 3) / (sum_where(records, 3) + sum_where(records, 1));
        });
}

TEST(Estimators, CalibrationError) {
  check(calibration_error_of("bins"), "bins", [](const Records& records, double) {
    std::map<double, double> by_bin;
    for (const Record& record : records) by_bin[record[0]] += record[1];
    double error = 0;
    for (const auto& [bin, sum] : by_bin) error += std::abs(sum);
    return error / records.size();
  });
}

TEST(Estimators, AreaUnderTheRocCurve) {
  check(auc_of("ranked"), "ranked", [](const Records& records, double) {
    double ordered = 0;
    for (const Record& hit : records) {
      for (const Record& alarm : records) {
        ordered += hit[1] * alarm[2] * (hit[0] > alarm[0] ? 1 : hit[0] == alarm[0] ? 0.5 : 0);
      }
    }
    return ordered / (sum_where(records, 1) * sum_where(records, 2));
  });
}

TEST(Estimators, AucOfEachGroupAndRestIsThatOfItsOwnCases) {
  constexpr std::size_t kCases = 60;
  constexpr std::size_t kScores = 4 * kLanes;
  Random random(5, "");
  const CaseTable table = random_table(random, kCases);
  std::vector<std::uint32_t> rows(kCases);
  std::vector<Partition> partitions{{rows, 5}, {rows, 2}};
  std::vector<std::uint16_t> weights(kCases * kLanes);
  std::iota(rows.begin(), rows.end(), 0);
  for (auto& [group_of_row, groups] : partitions) {
    for (std::uint32_t& group : group_of_row) group = random.below(groups);
  }
  for (std::uint16_t& weight : weights) weight = random.below(4);
  const auto whole = auc_of("ranked")(table, rows);
  std::vector<double> found(2 * (5 + 2) * kScores);
  dynamic_cast<const ScoresGroups&>(*whole).by_group(partitions)(weights, found);

  auto next = found.begin();
  for (const Partition& partition : partitions) {
    for (std::uint32_t side = 0; side < 2 * partition.groups; ++side) {
      std::vector<std::uint32_t> own = rows;
      std::erase_if(own, [&](std::uint32_t row) {
        return (partition.group_of_row[row] == side / 2) == (side % 2 == 1);
      });
      std::vector<double> expected(kScores);
      auc_of("ranked")(table, own)->estimate(weights, expected);
      for (const double score : expected) expect_same(*next++, score);
    }
  }
}

TEST(Estimators, AveragePrecision) {
  check(average_precision_of("ranked"), "ranked", [](const Records& records, double) {
    double sum = 0;
    for (const Record& record : records) {
      const double hits = sum_where(records, 1, record[0]);
      if (record[0] != kNever) sum += record[1] * hits / (hits + sum_where(records, 2, record[0]));
    }
    return sum / sum_where(records, 1);
  });
}

TEST(Estimators, FreeResponse) {
  check(froc_of("ranked"), "ranked", [](const Records& records, double cases) {
    double found = 0;
    for (double rate = 0.125; rate <= 8; rate *= 2) {
      double best = 0;
      for (double level = 0; level < 12; ++level) {
        if (sum_where(records, 2, level) > rate * cases) continue;
        best = std::max(best, sum_where(records, 1, level));
      }
      found += best;
    }
    return found / 7 / sum_where(records, 1);
  });
}

TEST(Estimators, AggregateAsAsked) {
  CaseTableBuilder builder({"a", "b"});
  CaseRow first;
  first.add("a", "value", {0.2});
  first.add("b", "value", {0.4});
  first.add("a", "counts", {1, 0});
  first.add("b", "counts", {0, 1});
  CaseRow second;
  second.add("a", "value", {1});
  second.add("a", "counts", {1, 0});
  builder.append("1", first);
  builder.append("2", second);
  const CaseTable table = std::move(builder).finish();
  const std::vector<std::uint32_t> rows{0, 1};
  const auto aggregate = [&](const EstimatorFactory& prepare) {
    std::vector<double> scores(3 * kLanes);
    prepare(table, rows)->estimate(std::vector<std::uint16_t>(2 * kLanes, 1), scores);
    return scores.back();
  };
  EXPECT_DOUBLE_EQ(aggregate(mean_of("value")), (0.6 + 0.4) / 2);
  EXPECT_DOUBLE_EQ(aggregate(mean_of("value", Averaging::kCaseFirst)), (0.3 + 1) / 2);
  EXPECT_DOUBLE_EQ(aggregate(share_of("counts", 0, 1)), 0.5);
  EXPECT_DOUBLE_EQ(aggregate(share_of("counts", 0, 1, Pooling::kMicro)), 2.0 / 3);
  EXPECT_DOUBLE_EQ(aggregate(share_of("counts", 0, 1, Pooling::kMacroMean)), 0.5);
  EXPECT_FALSE(share_of("counts", 0, 1, Pooling::kMacroMean)(table, rows)->reports(0));
  EXPECT_EQ(share_of("counts", 0, 1)(table, rows)->proportion(0)->trials, 2);
  EXPECT_FALSE(share_of("counts", 0, 1, Pooling::kMicro)(table, rows)->proportion(2));
}

TEST(LaneKernels, AddTheSameBitsWithAnyInstructions) {
  Random random(4, "");
  std::vector<std::uint32_t> rows(500);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> amounts(rows.size());
  std::vector<std::uint16_t> weights(rows.size() * kLanes);
  for (double& amount : amounts) amount = random.uniform();
  for (std::uint16_t& weight : weights) weight = random.below(65'536);
  std::vector<double> expected(kLanes);
  for (std::size_t at = 0; at < weights.size(); ++at) {
    expected[at % kLanes] += amounts[at / kLanes] * weights[at];
  }
  for (const LaneKernels* kernels : {&kPortableLaneKernels, &lane_kernels()}) {
    std::vector<double> sums(kLanes);
    kernels->add(weights.data(), rows.data(), amounts.data(), rows.size(), sums.data());
    EXPECT_EQ(sums, expected);
  }
}

TEST(Curves, FollowAWorkedExample) {
  // A hit at 0.9, a hit and a false alarm at 0.5, a false alarm at 0.1, and a lesion never found.
  const Column ranked{.width = 3,
                      .offsets = {0, 6, 15},
                      .numbers = {0.5, 0, 1, 0.9, 1, 0, 0.1, 0, 1, 0.5, 1, 0, kNever, 1, 0}};
  EXPECT_EQ(roc_curve(ranked), (Points{{0, 0}, {0, 1. / 3}, {0.5, 2. / 3}, {1, 2. / 3}, {1, 1}}));
  EXPECT_EQ(precision_recall_curve(ranked), (Points{{1. / 3, 1}, {2. / 3, 2. / 3}, {2. / 3, 0.5}}));
  EXPECT_EQ(froc_curve(ranked), (Points{{0, 0}, {0, 1. / 3}, {0.5, 2. / 3}, {1, 2. / 3}}));
  EXPECT_EQ(reliability_curve(ranked, 4), (Points{{0.1, 0}, {0.5, 0.5}, {0.9, 1}}));
}

TEST(Curves, KeepTheirEndsAndCornersWhenThinned) {
  Column ranked{.width = 3};
  for (int index = 0; index < 5000; ++index)
    ranked.numbers.insert(ranked.numbers.end(), {1.0 + index, 1, 0});
  ranked.numbers.insert(ranked.numbers.end(), {0, 0, 1});
  const Points curve = roc_curve(ranked);
  ASSERT_LT(curve.size(), 400);
  EXPECT_EQ(curve.front(), (std::array{0.0, 0.0}));
  EXPECT_EQ(curve.end()[-2], (std::array{0.0, 1.0}));
  EXPECT_EQ(curve.back(), (std::array{1.0, 1.0}));
}

}  // namespace
}  // namespace voxtally
