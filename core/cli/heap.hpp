// How the command line asks the C library for memory.
#pragma once

namespace voxtally {

/// Spares the process most of its page faults. It changes the whole process, so only `main` calls
/// it.
void prepare_heap();

}  // namespace voxtally
