// A pool for nested parallel loops: over cases, and within a case over files and classes.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "base/doorbell.hpp"

namespace voxtally {

class ThreadPool {
 public:
  using Action = std::function<void()>;
  using Body = std::function<void(std::size_t)>;

  /// What the thread that made the pool does during a loop.
  enum class Owner : std::uint8_t {
    kWorks,   ///< It is one of the threads.
    kServes,  ///< It stays free for `on_owner`. In a browser it alone can reach files and the page.
  };

  /// With one thread, every loop runs on the caller and no thread is started. With 0, there is one
  /// a processor.
  explicit ThreadPool(int threads = 1, Owner owner = Owner::kWorks);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Between loops, for a pool that was made with `kServes`. One of its threads stands in for the
  /// owner while that serves, and rests otherwise, so the number of threads stays the same.
  void set_owner(Owner owner) { owner_ = owner; }

  [[nodiscard]] int threads() const;
  /// Whether a thread is waiting for work, so that it would pay to divide some.
  [[nodiscard]] bool has_idle_thread() const { return idle_.load(std::memory_order_relaxed) > 0; }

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

  /// As `main` followed by a loop over `spare`, but threads that wait anywhere within `main` take
  /// calls of `spare` meanwhile.
  void run_with_spare_work(const Action& main, std::size_t count, const Body& spare);

  /// Whether this thread belongs to a pool whose owner is serving.
  static bool is_served();
  /// Where `is_served`, has the owner call `action`, and waits for that. Elsewhere, just calls it.
  static void on_owner(const Action& action);

 private:
  struct Loop;
  struct Request;

  void work(bool is_stand_in);
  void run(Loop& loop);
  void serve_or_wait(std::unique_lock<std::mutex>& lock);
  void run_next_or_wait(Loop* loop, std::unique_lock<std::mutex>& lock);
  void release_spare_work();
  void announce_change();
  void wait_for_change(std::unique_lock<std::mutex>& lock);
  Loop* open_loop(std::size_t least_depth);

  Owner owner_;
  bool has_stand_in_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable stand_in_needed_;
  Doorbell owner_needed_;
  /// The loop that the owner is serving, until it ends.
  const Loop* served_loop_ = nullptr;
  std::vector<Loop*> loops_;
  std::vector<Request*> requests_;
  std::vector<std::thread> workers_;
  std::atomic<unsigned> changes_ = 0;
  std::atomic<int> idle_ = 0;
  bool stopping_ = false;
};

}  // namespace voxtally
