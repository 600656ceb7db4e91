// Expected values are NumPy 2.5's.
#include "base/random.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace voxtally {
namespace {

using Entropy = std::vector<std::uint64_t>;

std::vector<std::uint32_t> integers(Random& random, std::uint32_t bound, std::size_t count) {
  std::vector<std::uint32_t> values(count);
  for (std::uint32_t& value : values) value = random.below(bound);
  return values;
}

TEST(Random, SeedsAsNumPyDoes) {
  Random zero(Entropy{0});
  EXPECT_EQ(zero.next(), 11749869230777074271U);
  EXPECT_EQ(zero.next(), 4976686463289251617U);
  Random long_seed(Entropy{1, (std::uint64_t{1} << 40) + 5, 3, 4, 5});
  EXPECT_EQ(long_seed.next(), 14787710430097941788U);
  EXPECT_EQ(Random(Entropy{7}).uniform(), 0.625095466604667);
}

TEST(Random, GivesTheFirstAndLastDrawOfUltraBench) {
  Random random(20260906, "UltraBench/TN3K");
  EXPECT_EQ(integers(random, 10, 10), (std::vector<std::uint32_t>{6, 3, 0, 7, 8, 4, 6, 2, 5, 7}));
  integers(random, 10, 19'980);
  EXPECT_EQ(integers(random, 10, 10), (std::vector<std::uint32_t>{7, 6, 0, 6, 9, 8, 8, 2, 7, 8}));
}

TEST(Random, RejectsTheSameProductsAsNumPy) {
  Random random(Entropy{7});
  EXPECT_EQ(integers(random, 3'000'000'000, 8),
            (std::vector<std::uint32_t>{2834714867, 2052539810, 2691641402, 1734877356, 2327057070,
                                        2500953064, 675621569, 166594732}));
}

}  // namespace
}  // namespace voxtally
