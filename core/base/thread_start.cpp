#include "base/thread_start.hpp"

#include <utility>

#ifdef __GLIBC__
#include <pthread.h>
#include <sched.h>
#endif

namespace voxtally {

std::thread start_thread_elsewhere(std::function<void()> work) {
  std::thread thread(std::move(work));
#ifdef __GLIBC__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return thread;
  cpu_set_t others = allowed;
  CPU_CLR(sched_getcpu(), &others);
  // Where there is no other processor, the first call fails and changes nothing.
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
  return thread;
}

}  // namespace voxtally
