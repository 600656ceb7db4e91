#include "base/thread_pool.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <system_error>
#include <utility>

#include "base/thread_start.hpp"

namespace voxtally {
namespace {

// How many loop bodies enclose the code that this thread is running.
thread_local std::size_t current_depth = 0;
// On the threads that a pool started, that pool.
thread_local ThreadPool* own_pool = nullptr;

// A thread that sleeps may be woken on a busy processor, so it sits out short gaps awake.
template <class Condition>
void watch_for(const Condition& holds) {
  constexpr std::chrono::milliseconds kLongestWatch{1};
  // In WebAssembly, the clock and yielding are calls to JavaScript that leave garbage behind.
  constexpr int kLooksBetweenCalls = 20'000;
  const auto looked = [&] {
    for (int look = 0; look < kLooksBetweenCalls; ++look) {
      if (holds()) return true;
    }
    return false;
  };
  if (looked()) return;
  const auto end = std::chrono::steady_clock::now() + kLongestWatch;
  while (std::chrono::steady_clock::now() < end) {
    std::this_thread::yield();
    if (looked()) return;
  }
}

// The lock is only ever held for a moment, which is not worth sleeping through either.
void take(std::unique_lock<std::mutex>& lock) {
  constexpr int kTries = 1000;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    if (lock.try_lock()) return;
  }
  lock.lock();
}

template <class Call>
std::exception_ptr call_unlocked(std::unique_lock<std::mutex>& lock, const Call& call) {
  lock.unlock();
  std::exception_ptr failure;
  try {
    call();
  } catch (...) {
    failure = std::current_exception();
  }
  take(lock);
  return failure;
}

}  // namespace

struct ThreadPool::Loop {
  const Body* body = nullptr;
  std::size_t count = 0;
  bool is_spare = false;
  // Spare work waits until the main work has handed out a loop, lest it delay that loop's start.
  bool is_held = is_spare;
  std::size_t depth = current_depth;
  std::size_t next = 0;
  std::size_t running = 0;
  std::exception_ptr failure{};
  std::size_t failed_index = 0;

  [[nodiscard]] bool is_open() const { return next < count; }
  [[nodiscard]] bool has_ended() const { return !is_open() && running == 0; }
};

struct ThreadPool::Request {
  const Action* action = nullptr;
  bool is_done = false;
  std::exception_ptr failure{};
  std::condition_variable done{};
};

ThreadPool::ThreadPool(int threads, Owner owner)
    : owner_(owner), has_stand_in_(owner == Owner::kServes) {
  if (threads == 0) threads = static_cast<int>(std::thread::hardware_concurrency());
  if (threads <= 1) return;
  workers_.reserve(threads);
  try {
    for (int index = has_stand_in_ ? 0 : 1; index < threads; ++index) {
      workers_.push_back(start_thread_elsewhere([this, index] { work(index == 0); }));
    }
  } catch (const std::system_error&) {
    // The system grants no more threads. Results are the same with those that there are.
  }
}

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    stand_in_needed_.notify_one();
    announce_change();
  }
  for (std::thread& worker : workers_) worker.join();
}

int ThreadPool::threads() const {
  return std::max(1, static_cast<int>(workers_.size()) + (has_stand_in_ ? 0 : 1));
}

void ThreadPool::for_each(std::size_t count, const Body& body) {
  Loop loop{.body = &body, .count = count};
  run(loop);
}

void ThreadPool::run_with_spare_work(const Action& main, std::size_t count, const Body& spare) {
  const Body both = [&](std::size_t index) { index == 0 ? main() : spare(index - 1); };
  Loop loop{.body = &both, .count = 1 + count, .is_spare = true};
  run(loop);
}

bool ThreadPool::is_served() { return own_pool != nullptr && own_pool->owner_ == Owner::kServes; }

void ThreadPool::on_owner(const Action& action) {
  if (!is_served()) return action();
  Request request{.action = &action};
  std::unique_lock lock(own_pool->mutex_);
  own_pool->requests_.push_back(&request);
  own_pool->owner_needed_.notify_one();
  request.done.wait(lock, [&] { return request.is_done; });
  if (request.failure) std::rethrow_exception(request.failure);
}

void ThreadPool::work(bool is_stand_in) {
  own_pool = this;
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (is_stand_in && served_loop_ == nullptr) {
      stand_in_needed_.wait(lock);
    } else {
      run_next_or_wait(open_loop(0), lock);
    }
  }
}

void ThreadPool::run(Loop& loop) {
  if (workers_.empty() || loop.count == 0) {
    for (std::size_t index = 0; index < loop.count; ++index) (*loop.body)(index);
    return;
  }
  const bool serves = owner_ == Owner::kServes && own_pool != this;
  std::unique_lock lock(mutex_, std::defer_lock);
  take(lock);
  loops_.push_back(&loop);
  if (serves) {
    served_loop_ = &loop;
    stand_in_needed_.notify_one();
  }
  if (serves || loop.count > 1) announce_change();
  while (!loop.has_ended()) {
    if (serves) {
      serve_or_wait(lock);
    } else {
      // A waiting thread helps with inner loops only; starting another case would double its
      // memory.
      run_next_or_wait(loop.is_open() ? &loop : open_loop(loop.depth + 1), lock);
    }
  }
  std::erase(loops_, &loop);
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void ThreadPool::serve_or_wait(std::unique_lock<std::mutex>& lock) {
  if (requests_.empty()) return owner_needed_.wait(lock);
  Request& request = *requests_.front();
  requests_.erase(requests_.begin());
  request.failure = call_unlocked(lock, *request.action);
  request.is_done = true;
  request.done.notify_one();
}

void ThreadPool::run_next_or_wait(Loop* loop, std::unique_lock<std::mutex>& lock) {
  if (loop == nullptr) return wait_for_change(lock);
  const std::size_t index = loop->next++;
  ++loop->running;
  if (index > 0 && !loop->is_open()) release_spare_work();
  const std::size_t outer_depth = std::exchange(current_depth, loop->depth + 1);
  const std::exception_ptr failure = call_unlocked(lock, [&] { (*loop->body)(index); });
  current_depth = outer_depth;
  if (failure && (!loop->failure || index < loop->failed_index)) {
    loop->failure = failure;
    loop->failed_index = index;
    loop->next = loop->count;
  }
  --loop->running;
  if (loop->is_spare) release_spare_work();
  if (!loop->has_ended()) return;
  announce_change();
  if (loop != served_loop_) return;
  served_loop_ = nullptr;
  owner_needed_.notify_one();
}

void ThreadPool::release_spare_work() {
  for (Loop* const loop : loops_) {
    if (std::exchange(loop->is_held, false)) announce_change();
  }
}

void ThreadPool::announce_change() {
  ++changes_;
  changed_.notify_all();
}

void ThreadPool::wait_for_change(std::unique_lock<std::mutex>& lock) {
  const auto has_changed = [this, seen = changes_.load()] { return changes_ != seen; };
  ++idle_;
  lock.unlock();
  watch_for(has_changed);
  take(lock);
  changed_.wait(lock, has_changed);
  --idle_;
}

// The oldest loop comes first. Its calls are the longest and share the least between threads, and
// those of inner loops then even out the end.
ThreadPool::Loop* ThreadPool::open_loop(std::size_t least_depth) {
  const auto found = std::ranges::find_if(loops_, [&](const Loop* loop) {
    if (!loop->is_open()) return false;
    return loop->is_spare ? !loop->is_held || loop->next == 0 : loop->depth >= least_depth;
  });
  return found == loops_.end() ? nullptr : *found;
}

}  // namespace voxtally
