// One entry of a benchmark's `tasks`.
#pragma once

#include "app/benchmark.hpp"
#include "app/fields.hpp"

namespace voxtally {

/// `benchmark` has its id and splits. Problems go to the fields' diagnostics.
Task read_task(const Fields& fields, const Benchmark& benchmark);

}  // namespace voxtally
