// Files that only a pool's owner can reach, as in a browser.
#pragma once

#include "io/source.hpp"

namespace voxtally {

/// The same file, which threads that are served (see `ThreadPool`) read through their owner.
/// Emscripten would pass the owner each call of theirs, but without waking it.
File served_file(File file);

}  // namespace voxtally
