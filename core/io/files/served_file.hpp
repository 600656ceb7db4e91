// In a browser, only the module's main thread can read files or call the page. Emscripten passes it
// the system calls of other threads, but it looks for them just once a millisecond, and only while
// it waits. So it serves the other threads' reads itself.
#pragma once

#include <functional>

#include "io/files/source.hpp"

namespace voxtally {

/// Runs `work` on a new thread, and answers `on_main_thread` until that ends. Calls do not nest.
void serve_during(const std::function<void()>& work);

bool is_serving();

/// Has the thread in `serve_during` call `action`, and waits. With no such thread, calls it here.
void on_main_thread(const std::function<void()>& action);

/// The same file, which is read by `on_main_thread` if it is opened within `serve_during`.
File served_file(File file);

}  // namespace voxtally
