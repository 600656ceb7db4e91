// Sharing the reading of one file between two threads.
#pragma once

#include <functional>

#include "base/thread_pool.hpp"
#include "io/files/byte_stream.hpp"

namespace voxtally {

/// Visits what `take` gives, in order, until that is empty. While `pool` has an idle thread, it
/// takes the next pieces as the last are visited. Errors come in the same order either way.
void visit_pieces(const std::function<Piece()>& take,
                  const std::function<void(const Piece&)>& visit, ThreadPool& pool);

}  // namespace voxtally
