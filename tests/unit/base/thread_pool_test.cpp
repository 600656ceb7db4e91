#include "base/thread_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

namespace voxtally {
namespace {

TEST(ThreadPool, NestedLoopsVisitEachIndexOnce) {
  for (const int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    std::vector<int> visits(30 * 7 * 3);
    pool.for_each(30, [&](std::size_t outer) {
      pool.for_each(7, [&](std::size_t middle) {
        pool.for_each(3, [&](std::size_t inner) { ++visits[(outer * 7 + middle) * 3 + inner]; });
      });
    });
    EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits)) << threads;
  }
}

TEST(ThreadPool, RethrowsTheLowestFailureAndStaysUsable) {
  ThreadPool pool(4);
  for (int round = 0; round < 50; ++round) {
    std::string failure;
    try {
      pool.for_each(40, [](std::size_t index) {
        if (index % 7 == 5) throw std::runtime_error(std::to_string(index));
      });
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
    EXPECT_EQ(failure, "5");
  }
}

}  // namespace
}  // namespace voxtally
