// A cheap look at a long table.
#pragma once

#include "io/files/source.hpp"

namespace voxtally {

/// The table cut off after its first rows, which are enough to tell what it holds.
File first_rows(const File& table);

}  // namespace voxtally
