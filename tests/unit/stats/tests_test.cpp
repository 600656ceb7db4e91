// Expected values are SciPy 1.18's, unless a test works them out.
#include <gtest/gtest.h>

#include <cmath>

#include "stats/corrections.hpp"
#include "stats/distributions.hpp"
#include "stats/proportions.hpp"
#include "stats/rank_tests.hpp"

namespace voxtally::stats {
namespace {

using Values = std::vector<double>;

#define EXPECT_CLOSE(found, expected) EXPECT_NEAR(found, expected, 1e-10 * (expected))

TEST(Distributions, AgreeWithSciPy) {
  EXPECT_CLOSE(normal_tail(1.5), 0.06680720126885807);
  EXPECT_CLOSE(normal_tail(20), 2.7536241186061556e-89);
  EXPECT_CLOSE(student_tail(2.5, 4), 0.03338327240599407);
  EXPECT_CLOSE(student_tail(-0.3, 99), 0.6175969191298714);
  EXPECT_CLOSE(student_tail(12, 6186), 4.10145433394139e-33);
  EXPECT_CLOSE(student_critical(0.025, 1), 12.706204736174705);
  EXPECT_CLOSE(student_critical(0.025, 4), 2.7764451051977943);
  EXPECT_CLOSE(normal_critical(1e-6), 4.753424308822899);
  EXPECT_CLOSE(chi_square_tail(3, 1), 0.08326451666355042);
  EXPECT_CLOSE(chi_square_tail(10, 4), 0.04042768199451279);
  EXPECT_CLOSE(chi_square_tail(1500, 759), 4.8759393730625273e-51);
}

TEST(Wilcoxon, ChangesMethodWhereSciPyDoes) {
  const struct {
    int size;
    int distinct;
    bool with_zero;
    double greater;
    double less;
  } samples[] = {{8, 8, false, 0.23046875, 0.80859375},
                 {50, 50, false, 0.01998417326421187, 0.9804922372390692},
                 {51, 51, false, 0.01284436999683209, 0.9871556300031679},
                 {13, 4, false, 0.187255859375, 0.83544921875},
                 {14, 4, false, 0.1275913160674092, 0.8724086839325909},
                 {13, 13, true, 0.28466796875, 0.74072265625},
                 {14, 14, true, 0.15544841425830602, 0.844551585741694},
                 {500, 7, false, 6.524138142829554e-11, 0.9999999999347586}};
  for (const auto& sample : samples) {
    Values differences;
    for (int index = 0; index < sample.size; ++index) {
      differences.push_back((index % sample.distinct + 1) * (index % 3 == 0 ? -1 : 1));
    }
    if (sample.with_zero) differences[1] = 0;
    const PairedTest test = wilcoxon(differences);
    EXPECT_CLOSE(test.p_greater, sample.greater) << sample.size;
    EXPECT_CLOSE(test.p_less, sample.less) << sample.size;
  }
}

TEST(Wilcoxon, FindsNothingInEqualOrAbsentValues) {
  EXPECT_EQ(wilcoxon(Values(60, 0.0)).p_greater, 1);
  EXPECT_TRUE(std::isnan(wilcoxon({}).two_sided()));
}

TEST(MannWhitney, IsExactForFewUntiedValues) {
  EXPECT_CLOSE(mann_whitney(Values{1, 4, 9}, Values{2, 10, 11, 12, 13}), 0.14285714285714285);
  EXPECT_CLOSE(mann_whitney(Values{1, 2, 2, 3}, Values{2, 3, 4, 4, 5}), 0.07854585095119067);
  Values few{0.5, 7.5, 14.5, 21.5, 28.5, 35.5, 42.5, 49.5};
  Values many;
  while (many.size() < 200) many.push_back(many.size());
  EXPECT_CLOSE(mann_whitney(few, many), 9.651981865494101e-05);
  EXPECT_CLOSE(mann_whitney(many, few), 9.651981865494101e-05);
  few.push_back(56.5);
  EXPECT_CLOSE(mann_whitney(few, many), 0.0003212411737217495);
}

TEST(KruskalWallis, CorrectsForTies) {
  const std::vector<Values> groups{{1, 2, 2, 5}, {3, 4, 4, 8, 9}, {7, 9, 10}};
  EXPECT_CLOSE(kruskal_wallis(groups), 0.03912286140822687);
  EXPECT_TRUE(std::isnan(kruskal_wallis(std::vector<Values>{{1, 1}, {1, 1}})));
}

TEST(Fisher, SumsTheTablesThatAreNoLikelier) {
  EXPECT_CLOSE(fisher({8, 10}, {1, 6}), 0.034965034965034975);
  EXPECT_CLOSE(fisher({5, 10}, {5, 10}), 1.0);
  EXPECT_CLOSE(fisher({3, 4}, {1, 4}), 0.48571428571428565);
  EXPECT_CLOSE(fisher({0, 12}, {30, 100}), 0.033961448275213656);
  EXPECT_CLOSE(fisher({4100, 5000}, {64000, 80355}), 5.1621821009898236e-05);
}

TEST(Wilson, KeepsItsWidthAtNone) {
  EXPECT_CLOSE(wilson({81, 263}).low, 0.2552885198782742);
  EXPECT_CLOSE(wilson({81, 263}).high, 0.36620957698280004);
  EXPECT_EQ(wilson({0, 20}).low, 0);
  EXPECT_CLOSE(wilson({0, 20}).high, 0.16112515805281935);
}

TEST(Holm, StepsDownAndSkipsWhatWasNotTested) {
  // 0.01 × 4, 0.03 × 3, then 0.04 × 2 raised to its predecessor, and 0.6 × 1.
  const Values adjusted = holm(Values{0.04, kUndefined, 0.01, 0.6, 0.03});
  EXPECT_CLOSE(adjusted[0], 0.09);
  EXPECT_TRUE(std::isnan(adjusted[1]));
  EXPECT_CLOSE(adjusted[2], 0.04);
  EXPECT_CLOSE(adjusted[3], 0.6);
  EXPECT_CLOSE(adjusted[4], 0.09);
  EXPECT_EQ(holm(Values{0.7, 0.8}), (Values{1, 1}));
}

}  // namespace
}  // namespace voxtally::stats
