#include "base/thread_pool.hpp"

#include <algorithm>
#include <exception>
#include <system_error>

namespace voxtally {
namespace {

// How many loop bodies enclose the code that this thread is running.
thread_local std::size_t current_depth = 0;

}  // namespace

struct ThreadPool::Loop {
  const Body* body = nullptr;
  std::size_t count = 0;
  std::size_t depth = current_depth;
  std::size_t next = 0;
  std::size_t running = 0;
  std::exception_ptr failure{};
  std::size_t failed_index = 0;

  [[nodiscard]] bool is_open() const { return next < count; }
  [[nodiscard]] bool has_ended() const { return !is_open() && running == 0; }
};

ThreadPool::ThreadPool(int threads, std::function<void()> checkpoint)
    : checkpoint_(std::move(checkpoint)) {
  if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
  try {
    for (int index = 1; index < threads; ++index) {
      workers_.emplace_back([this] {
        std::unique_lock lock(mutex_);
        while (!stopping_) run_next_or_wait(open_loop(0), lock);
      });
    }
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

void ThreadPool::for_each(std::size_t count, const Body& body) {
  if (workers_.empty() || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) {
      if (checkpoint_) checkpoint_();
      body(index);
    }
    return;
  }
  Loop loop{.body = &body, .count = count};
  std::unique_lock lock(mutex_);
  loops_.push_back(&loop);
  changed_.notify_all();
  while (!loop.has_ended()) {
    // A waiting thread helps with inner loops only: starting another case would double its memory.
    run_next_or_wait(loop.is_open() ? &loop : open_loop(loop.depth + 1), lock);
  }
  std::erase(loops_, &loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::run_next_or_wait(Loop* loop, std::unique_lock<std::mutex>& lock) {
  if (loop == nullptr) return changed_.wait(lock);
  const std::size_t index = loop->next++;
  ++loop->running;
  lock.unlock();
  const std::size_t outer_depth = std::exchange(current_depth, loop->depth + 1);
  std::exception_ptr failure;
  try {
    if (checkpoint_) checkpoint_();
    (*loop->body)(index);
  } catch (...) {
    failure = std::current_exception();
  }
  current_depth = outer_depth;
  lock.lock();
  if (failure && (!loop->failure || index < loop->failed_index)) {
    loop->failure = failure;
    loop->failed_index = index;
    loop->next = loop->count;
  }
  --loop->running;
  if (loop->has_ended()) changed_.notify_all();
}

// The oldest loop comes first, so threads take whole cases until none is left, and only then share
// the files and classes of the last ones.
ThreadPool::Loop* ThreadPool::open_loop(std::size_t least_depth) {
  const auto found = std::ranges::find_if(
      loops_, [&](const Loop* loop) { return loop->is_open() && loop->depth >= least_depth; });
  return found == loops_.end() ? nullptr : *found;
}

}  // namespace voxtally
