#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace voxtally {
namespace {

TEST(Format, RealsHaveTenSignificantDigits) {
  EXPECT_EQ(format_real(2.0 / 3), "0.6666666667");
  EXPECT_EQ(format_real(48), "48");
  EXPECT_EQ(format_real(5.0678e-8), "5.0678e-08");
  EXPECT_EQ(format_real(-0.0), "0");
  EXPECT_EQ(format_real(std::nan("")), "");
}

TEST(Text, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_real("1e-3"), 0.001);
  EXPECT_EQ(parse_integer("-12"), -12);
  EXPECT_FALSE(parse_real("1.5mm"));
  EXPECT_FALSE(parse_real(""));
  EXPECT_FALSE(parse_integer("1.0"));
}

TEST(Text, ClassNumbersSortByValueAndBeforeNames) {
  EXPECT_TRUE(numbers_first("2", "10"));
  EXPECT_TRUE(numbers_first("10", "aorta"));
  EXPECT_FALSE(numbers_first("liver", "aorta"));
}

TEST(Text, AscendingOrderIsByBytesAndKeepsTies) {
  const std::vector<std::string_view> ids{"b", "\xff", "a10", "b", "a9"};
  EXPECT_EQ(ascending_order(ids), (std::vector<std::size_t>{2, 4, 0, 3, 1}));
}

TEST(Diagnostics, ListErrorsFirstAndRowsInOrderWithoutRepeats) {
  Diagnostics diagnostics;
  diagnostics.warn({.place = "row 1"});
  EXPECT_NO_THROW(diagnostics.throw_if_errors());
  for (const char* place : {"row 10", "row 9", "row 10"}) {
    EXPECT_FALSE(diagnostics.attempt([&] { fail({.place = place}); }));
  }
  std::vector<std::string> places;
  for (const Problem& problem : diagnostics.problems()) places.push_back(problem.place);
  EXPECT_EQ(join(places, ", "), "row 9, row 10, row 1");
  EXPECT_THROW(diagnostics.throw_if_errors(), Error);
}

}  // namespace
}  // namespace voxtally
