// One call from Python into the core, without the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "evaluation/open_task.hpp"
#include "inputs.hpp"

namespace voxtally::python {

/// Its threads end with it, so a process that forks between calls has none to lose.
class Call {
 public:
  /// By the path that stands for each.
  using Folders = std::map<std::string, const MemoryFolder*>;

  /// `progress` is None, or takes the number of cases done and their total.
  Call(int threads, nanobind::object progress, Folders folders)
      : threads_(threads), progress_(std::move(progress)), folders_(std::move(folders)) {}

  /// What `work` makes of a runtime. Throws an Error with all problems if any is an error.
  template <class Work>
  auto run(const Work& work) {
    const nanobind::gil_scoped_release released;
    ThreadPool pool(threads_, [this] { checkpoint(); });
    Runtime runtime{pool, diagnostics};
    runtime.progress = [this](std::size_t done, std::size_t total, const std::string&) {
      done_ = done;
      total_ = total;
    };
    runtime.open = [this](const std::string& path) {
      return folders_.contains(path) ? folders_.at(path)->source() : open_source(path);
    };
    std::optional<decltype(work(runtime))> made;
    diagnostics.attempt([&] { made.emplace(work(runtime)); });
    diagnostics.throw_if_errors();
    return std::move(made).value();
  }

  Diagnostics diagnostics;

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPollInterval{100};

  // Python runs signal handlers only on the thread that called. What they raise ends all loops.
  void checkpoint() {
    if (stopped_) std::rethrow_exception(raised_);
    if (std::this_thread::get_id() != caller_ || Clock::now() - polled_ < kPollInterval) return;
    const nanobind::gil_scoped_acquire held;
    try {
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
      if (!progress_.is_none()) progress_(done_.load(), total_.load());
    } catch (const nanobind::python_error&) {
      raised_ = std::current_exception();
      stopped_ = true;
      throw;
    }
    polled_ = Clock::now();
  }

  int threads_;
  nanobind::object progress_;
  Folders folders_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point polled_ = Clock::now();
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::size_t> total_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr raised_;
};

}  // namespace voxtally::python
