#include "base/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <system_error>
#include <utility>

namespace voxtally {
namespace {

// How many loop bodies enclose the code that this thread is running.
thread_local std::size_t current_depth = 0;

// Under Emscripten the outside caller makes the workers' file calls, but only when it wakes. Left
// to itself it wakes once a millisecond, and the workers then wait as long as they work.
#ifdef __EMSCRIPTEN__
constexpr bool kServesFileReads = true;
#else
constexpr bool kServesFileReads = false;
#endif
constexpr std::chrono::microseconds kServingInterval{100};

}  // namespace

struct ThreadPool::Loop {
  const std::function<void(std::size_t)>* body = nullptr;
  std::size_t count = 0;
  std::size_t depth = 0;
  std::size_t next = 0;
  std::size_t running = 0;
  std::exception_ptr failure{};
  std::size_t failed_index = 0;
};

ThreadPool::ThreadPool(int threads) {
  if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
  if (threads <= 1) return;
  workers_.reserve(threads);
  try {
    for (int index = 0; index < threads; ++index) workers_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    // The system grants no more threads. Results are the same with those that there are.
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

int ThreadPool::threads() const { return std::max(1, static_cast<int>(workers_.size())); }

void ThreadPool::for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (workers_.empty()) {
    for (std::size_t index = 0; index < count; ++index) body(index);
    return;
  }
  Loop loop{.body = &body, .count = count, .depth = current_depth};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  changed_.notify_all();
  while (loop.next < loop.count || loop.running > 0) {
    // A waiting worker helps with inner loops only; starting another case would double its memory.
    Loop* const helped = loop.next < loop.count ? &loop : open_loop(loop.depth + 1);
    if (loop.depth > 0 && helped != nullptr) {
      run_next(*helped, lock);
    } else if (loop.depth == 0 && kServesFileReads) {
      changed_.wait_for(lock, kServingInterval);
    } else {
      changed_.wait(lock);
    }
  }
  std::erase(loops_, &loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::work() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (Loop* const loop = open_loop(0)) {
      run_next(*loop, lock);
    } else {
      changed_.wait(lock);
    }
  }
}

// The oldest loop comes first, because whole cases share the least between threads.
ThreadPool::Loop* ThreadPool::open_loop(std::size_t least_depth) {
  const auto found = std::ranges::find_if(loops_, [&](const Loop* loop) {
    return loop->depth >= least_depth && loop->next < loop->count;
  });
  return found == loops_.end() ? nullptr : *found;
}

void ThreadPool::run_next(Loop& loop, std::unique_lock<std::mutex>& lock) {
  const std::size_t index = loop.next++;
  ++loop.running;
  const std::size_t outer_depth = std::exchange(current_depth, loop.depth + 1);
  lock.unlock();
  std::exception_ptr failure;
  try {
    (*loop.body)(index);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  current_depth = outer_depth;
  if (failure && (!loop.failure || index < loop.failed_index)) {
    loop.failure = failure;
    loop.failed_index = index;
    loop.next = loop.count;
  }
  if (--loop.running == 0 && loop.next == loop.count) changed_.notify_all();
}

}  // namespace voxtally
