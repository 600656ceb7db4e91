#include "base/thread_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>

namespace voxtally {
namespace {

template <class Action>
std::string failure_of(const Action& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "none";
}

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
  const auto some_fail = [](std::size_t index) {
    if (index % 7 == 5) throw std::runtime_error(std::to_string(index));
  };
  for (int round = 0; round < 50; ++round) {
    EXPECT_EQ(failure_of([&] { pool.for_each(40, some_fail); }), "5");
  }
}

TEST(ThreadPool, MapsInOrder) {
  ThreadPool pool(3);
  const auto words = pool.map(4, [](std::size_t index) { return std::string(index, 'a'); });
  EXPECT_EQ(words, (std::vector<std::string>{"", "a", "aa", "aaa"}));
}

// The inner loop ends only once all three threads have joined it.
TEST(ThreadPool, ThreadsWithNoOuterCallLeftHelpWithAnInnerLoop) {
  ThreadPool pool(3);
  EXPECT_EQ(pool.threads(), 3);
  std::latch joined(3);
  std::vector<std::thread::id> seen;
  pool.for_each(2, [&](std::size_t outer) {
    if (outer == 0) return;
    seen = pool.map(3, [&](std::size_t) {
      joined.arrive_and_wait();
      return std::this_thread::get_id();
    });
  });
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 3);
}

}  // namespace
}  // namespace voxtally
