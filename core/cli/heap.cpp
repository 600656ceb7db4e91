#include "cli/heap.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace voxtally {

void prepare_heap() {
#ifdef __GLIBC__
  // Each frame needs the buffers that the last one freed. Kept, they are not faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // Each step by which a heap grows holds up the other threads.
  mallopt(M_TOP_PAD, 16 << 20);
  // The advice outlives the block, so the heap's next 30 MB are faulted in 2 MB at a time.
  constexpr std::size_t kPageBytes = 4096;
  constexpr std::size_t kAdvisedBytes = 30 << 20;
  void* const block = std::aligned_alloc(kPageBytes, kAdvisedBytes);
  if (block != nullptr) madvise(block, kAdvisedBytes, MADV_HUGEPAGE);
  std::free(block);
#endif
}

}  // namespace voxtally
