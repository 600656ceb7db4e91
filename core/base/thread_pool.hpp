// A pool for nested parallel loops: over cases, and within a case over files and classes.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace voxtally {

class ThreadPool {
 public:
  using Body = std::function<void(std::size_t)>;

  /// The caller of a loop is one of the `threads`, so 1 starts none. 0 means one a processor.
  /// `checkpoint` is called before each call of a loop's body, on that call's thread. It cancels
  /// the work by throwing.
  explicit ThreadPool(int threads = 1, std::function<void()> checkpoint = {});
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const { return static_cast<int>(workers_.size()) + 1; }

  /// Calls `body` for each index below `count` and returns when all calls have ended. `body` may
  /// start loops of its own. If calls throw, the exception of the lowest index is rethrown.
  void for_each(std::size_t count, const Body& body);

  /// As `for_each`, and lists what the calls return.
  template <class Make>
  auto map(std::size_t count, const Make& make) {
    using Result = decltype(make(count));
    std::vector<std::optional<Result>> made(count);
    for_each(count, [&](std::size_t index) { made[index].emplace(make(index)); });
    std::vector<Result> results;
    results.reserve(count);
    for (std::optional<Result>& result : made) results.push_back(std::move(result).value());
    return results;
  }

 private:
  struct Loop;

  void run_next_or_wait(Loop* loop, std::unique_lock<std::mutex>& lock);
  Loop* open_loop(std::size_t least_depth);

  std::function<void()> checkpoint_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::vector<std::thread> workers_;
  bool stopping_ = false;
};

}  // namespace voxtally
