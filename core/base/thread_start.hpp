// Starting a thread on a processor of its own.
#pragma once

#include <functional>
#include <thread>

namespace voxtally {

/// As `std::thread(work)`, but the thread does not begin on the caller's processor, where Linux
/// may keep it for several milliseconds though others are idle. It may move freely afterwards.
std::thread start_thread_elsewhere(std::function<void()> work);

}  // namespace voxtally
