// What two splits must not share: patients, videos, files, and rows of public metadata.
#pragma once

#include <span>

#include "app/hosting/references.hpp"

namespace voxtally {

/// Records an error for each kind of thing that is shared.
void report_leaks(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                  Workbench& workbench);

}  // namespace voxtally
