#include "io/tables/plain_numbers.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace voxtally {
namespace {

TEST(PlainNumbers, ReadBackWhatWasPrinted) {
  std::mt19937 random(1);
  for (int count = 1; count < 200; ++count) {
    std::vector<std::int64_t> numbers;
    std::string text;
    for (int index = 0; index < count; ++index) {
      const std::int64_t largest = random() % 100'000'000;
      numbers.push_back(largest >> random() % 27);
      text += (index > 0 ? " " : "") + std::to_string(numbers.back());
    }
    ASSERT_EQ(parse_plain_numbers(text), numbers) << text;
  }
}

TEST(PlainNumbers, LeaveAllOtherTextToTheGeneralParser) {
  for (const char* text : {"", " 1", "1 ", "1  2", "1,2", "1.0", "-1", "/", ":", "123456789"}) {
    EXPECT_FALSE(parse_plain_numbers(text)) << text;
  }
}

}  // namespace
}  // namespace voxtally
