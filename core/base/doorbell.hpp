// A condition variable for the one thread that serves others.
#pragma once

#include <condition_variable>
#include <mutex>

#ifdef __EMSCRIPTEN__
#include <emscripten/threading.h>

#include <atomic>
#include <cstdint>
#endif

namespace voxtally {

#ifdef __EMSCRIPTEN__
/// On the standard one, Emscripten's main thread wakes every millisecond to look for system calls
/// that other threads have passed it, and takes a processor from them. Ours pass it none.
class Doorbell {
 public:
  void wait(std::unique_lock<std::mutex>& lock) {
    constexpr double kLongestMs = 50;
    const std::uint32_t heard = rings_;
    lock.unlock();
    emscripten_futex_wait(&rings_, heard, kLongestMs);
    lock.lock();
  }

  void notify_one() {
    ++rings_;
    emscripten_futex_wake(&rings_, 1);
  }

 private:
  std::atomic<std::uint32_t> rings_ = 0;
};
#else
using Doorbell = std::condition_variable;
#endif

}  // namespace voxtally
