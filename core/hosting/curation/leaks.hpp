// What two splits must not share: cases, patients, videos and files.
#pragma once

#include <span>

#include "hosting/references.hpp"

namespace voxtally {

/// Records an error for each kind of thing that is shared.
void report_leaks(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                  Runtime& runtime);

/// The private files that have a copy in a public split. Contents that recur within a split, as a
/// drawn shape may, are no sign of one case.
std::size_t count_public_copies(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                                ThreadPool& pool);

}  // namespace voxtally
