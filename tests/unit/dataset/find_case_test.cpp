#include "dataset/find_case.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace voxtally {
namespace {

TEST(FindCase, DoesNotDependOnWhatWasAskedBefore) {
  const std::vector<std::string> all{"a", "b", "c", "d", "e"};
  const std::vector<std::string> some{"b", "e"};
  const std::vector<std::optional<std::size_t>> in_some{{}, 0, {}, {}, 1};
  for (std::size_t before = 0; before < all.size(); ++before) {
    for (std::size_t wanted = 0; wanted < all.size(); ++wanted) {
      EXPECT_EQ(find_case(all, all[before]), before);
      EXPECT_EQ(find_case(some, all[wanted]), in_some[wanted]);
      EXPECT_EQ(find_case(all, all[wanted]), wanted);
    }
  }
  EXPECT_FALSE(find_case(some, "f"));
  EXPECT_FALSE(find_case({}, "a"));
}

}  // namespace
}  // namespace voxtally
