// The C library is the independent witness; it may itself be a unit in the last place off.
#include "base/portable_math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "base/random.hpp"

namespace voxtally {
namespace {

constexpr double kUnit = std::numeric_limits<double>::epsilon();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(PortableMath, AgreesWithTheCLibrary) {
  Random random(1, "portable math");
  for (int trial = 0; trial < 20'000; ++trial) {
    const double share = random.uniform();
    const double power = (share - 0.5) * (trial % 2 == 0 ? 1400 : 2);
    const double x = std::exp(power);
    ASSERT_NEAR(portable_exp(power), x, 2 * kUnit * x);
    ASSERT_NEAR(portable_log(x), std::log(x), 2 * kUnit * std::abs(std::log(x)));
    ASSERT_NEAR(portable_log10(x), std::log10(x), 4 * kUnit * std::abs(std::log10(x)));
    const double z = 30 * share - 4;
    ASSERT_NEAR(portable_erfc(z), std::erfc(z), 1e-13 * std::erfc(z));
    ASSERT_NEAR(portable_log_gamma(40 * share), std::lgamma(40 * share), 1e-13);
  }
}

TEST(PortableMath, HandlesTheEnds) {
  EXPECT_EQ(portable_log(1), 0);
  EXPECT_EQ(portable_log(0), -kInfinity);
  EXPECT_TRUE(std::isnan(portable_log(-1)));
  EXPECT_DOUBLE_EQ(portable_log(5e-324), -744.4400719213812);
  EXPECT_EQ(portable_exp(0), 1);
  EXPECT_EQ(portable_exp(-kInfinity), 0);
  EXPECT_EQ(portable_exp(709.9), kInfinity);
  EXPECT_EQ(portable_erfc(0), 1);
  EXPECT_EQ(portable_erfc(kInfinity), 0);
  EXPECT_EQ(portable_erfc(-kInfinity), 2);
}

}  // namespace
}  // namespace voxtally
