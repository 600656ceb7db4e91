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

TEST(Text, AscendingOrderIsThatOfAPlainStableSort) {
  const std::string letters("\0ab\xff", 4);
  std::mt19937 random(1);
  for (std::size_t count = 0; count < 200; ++count) {
    // Few letters and a common middle give repeats, and ties within the first eight bytes.
    std::vector<std::string> ids(count, count % 2 == 0 ? "" : "1.2.276.0.7230010.");
    for (std::string& id : ids) {
      id += std::string(random() % 2, letters[random() % 4]) + std::string(random() % 10, 'a');
      for (std::size_t left = random() % 3; left > 0; --left) id += letters[random() % 4];
    }
    const std::vector<std::string_view> views(ids.begin(), ids.end());
    std::vector<std::size_t> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](std::size_t index) { return views[index]; });
    EXPECT_EQ(ascending_order(views), expected) << count;
  }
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
