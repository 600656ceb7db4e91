#include "cli/heap.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace voxtally {

void prepare_heap() {
#ifdef __GLIBC__
  // Each frame needs the buffers that the last one freed. Kept, they are not faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Each step by which a heap grows holds up the other threads.
  mallopt(M_TOP_PAD, 16 << 20);
#endif
}

}  // namespace voxtally
