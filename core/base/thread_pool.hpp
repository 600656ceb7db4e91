// A pool for nested parallel loops: over cases, and within a case over files and classes.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace voxtally {

class ThreadPool {
 public:
  /// With one thread, every loop runs on the caller and no thread is started. With 0, there is one
  /// a processor.
  explicit ThreadPool(int threads = 1);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int threads() const;

  /// Calls `body` for each index below `count` and returns when all calls have ended. `body` may
  /// start loops of its own. If calls throw, the exception of the lowest index is rethrown.
  ///
  /// A caller from outside the pool only waits: in a browser it must stay free to serve the
  /// workers' file reads.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

 private:
  struct Loop;

  void work();
  Loop* open_loop(std::size_t least_depth);
  void run_next(Loop& loop, std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::vector<std::thread> workers_;
  bool stopping_ = false;
};

}  // namespace voxtally
