// One entry of a benchmark's `tasks`.
#pragma once

#include "evaluation/benchmark.hpp"
#include "io/tables/fields.hpp"

namespace voxtally {

/// `benchmark` has its id and splits. Problems go to the fields' diagnostics.
Task read_task(const Fields& fields, const Benchmark& benchmark);

}  // namespace voxtally
