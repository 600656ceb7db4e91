// The static site: the app's files as they are, and the benchmarks' public data beside them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/open_task.hpp"

namespace voxtally {

/// Each of `paths` is a benchmark's folder, or a folder of such folders. What an earlier site
/// left in `out` is removed, and nothing else. Returns the benchmarks' ids.
std::vector<std::string> write_site(std::span<const std::string> paths, const std::string& app,
                                    const std::string& out, Runtime& runtime);

}  // namespace voxtally
