// Files that only a pool's owner can reach, as in a browser.
#pragma once

#include "io/files/source.hpp"

namespace voxtally {

/// The same file, which threads that are served (see `ThreadPool`) read through their owner.
/// Emscripten would pass the owner each call of theirs, but without waking it.
File served_file(File file);

/// While one of these is on, `served_file` on its thread copies the file into memory at once. Any
/// thread can read that copy, so the owner need not serve.
class Preloading {
 public:
  explicit Preloading(bool is_on);
  ~Preloading();
  Preloading(const Preloading&) = delete;
  Preloading& operator=(const Preloading&) = delete;

 private:
  bool was_on_;
};

}  // namespace voxtally
