#include "base/thread_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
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

TEST(ThreadPool, DoesAllSpareWorkOnceWhateverTheMainWorkStarts) {
  for (const int threads : {1, 2, 5}) {
    for (const std::size_t inner : {0, 1, 9}) {
      ThreadPool pool(threads);
      std::vector<int> visits(20 + inner);
      pool.run_with_spare_work(
          [&] { pool.for_each(inner, [&](std::size_t index) { ++visits[20 + index]; }); }, 20,
          [&](std::size_t index) { ++visits[index]; });
      EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits)) << threads << " " << inner;
    }
  }
}

TEST(ThreadPool, AFailureOfTheMainWorkComesBeforeThatOfSpareWork) {
  for (const int threads : {1, 3}) {
    ThreadPool pool(threads);
    const auto main = [&] {
      pool.for_each(4, [](std::size_t) {});
      throw std::runtime_error("main");
    };
    const auto spare = [](std::size_t index) { throw std::runtime_error(std::to_string(index)); };
    EXPECT_EQ(failure_of([&] { pool.run_with_spare_work(main, 5, spare); }), "main");
    EXPECT_EQ(failure_of([&] { pool.run_with_spare_work([] {}, 5, spare); }), "0");
  }
}

// The call that waits ends only if the other thread takes the spare work meanwhile.
TEST(ThreadPool, AThreadWithNothingLeftTakesSpareWork) {
  ThreadPool pool(2);
  std::atomic<bool> is_spare_done = false;
  int waits = 0;
  const auto wait_or_leave = [&](std::size_t index) {
    if (index == 1) return;
    while (!is_spare_done) std::this_thread::yield();
    ++waits;
  };
  pool.run_with_spare_work([&] { pool.for_each(2, wait_or_leave); }, 1,
                           [&](std::size_t) { is_spare_done = true; });
  EXPECT_EQ(waits, 1);
}

TEST(ThreadPool, AnOwnerThatServesRunsRequestsAndNothingElse) {
  ThreadPool pool(2, ThreadPool::Owner::kServes);
  EXPECT_EQ(pool.threads(), 2);
  const auto is_owner = [owner = std::this_thread::get_id()] {
    return std::this_thread::get_id() == owner;
  };
  int served = 0;
  pool.for_each(6, [&](std::size_t) {
    pool.for_each(5, [&](std::size_t) {
      EXPECT_FALSE(is_owner());
      ThreadPool::on_owner([&] { served += is_owner() ? 1 : 0; });
    });
  });
  EXPECT_EQ(served, 30);
  const auto refused = [](std::size_t) {
    ThreadPool::on_owner([] { throw std::runtime_error("refused"); });
  };
  EXPECT_EQ(failure_of([&] { pool.for_each(2, refused); }), "refused");
}

// The threads that take part in a loop, whose calls wait until `least` of them have come.
std::set<std::thread::id> threads_in_loop(ThreadPool& pool, std::size_t least, bool are_served) {
  std::mutex mutex;
  std::condition_variable joined;
  std::set<std::thread::id> seen;
  pool.for_each(200, [&](std::size_t) {
    EXPECT_EQ(ThreadPool::is_served(), are_served);
    std::unique_lock lock(mutex);
    seen.insert(std::this_thread::get_id());
    joined.notify_all();
    joined.wait(lock, [&] { return seen.size() >= least; });
  });
  return seen;
}

TEST(ThreadPool, AnOwnerThatWorksTakesThePlaceOfOneThread) {
  ThreadPool pool(3, ThreadPool::Owner::kServes);
  for (int round = 0; round < 20; ++round) {
    const bool serves = round % 3 == 0;
    pool.set_owner(serves ? ThreadPool::Owner::kServes : ThreadPool::Owner::kWorks);
    pool.for_each(0, [](std::size_t) { FAIL(); });
    const std::set<std::thread::id> seen = threads_in_loop(pool, 3, serves);
    EXPECT_EQ(pool.threads(), 3);
    EXPECT_EQ(seen.size(), 3);
    EXPECT_EQ(seen.contains(std::this_thread::get_id()), !serves);
  }
}

}  // namespace
}  // namespace voxtally
