// Private cases that are also public: in references, metadata, images or a demo's samples.
#pragma once

#include <span>

#include "hosting/references.hpp"

namespace voxtally {

/// Records an error, with the cases' ids, for each public file or folder that has private cases.
/// Those of a split that is not among `splits` are known from its public list.
void report_exposed_cases(const BenchmarkFolder& folder, std::span<const OpenSplit> splits,
                          Diagnostics& diagnostics);

/// Throws an Error where there are any, or a private file has a public copy. It names no case, so
/// it may reach a public log. Why a private split cannot be read goes to `private_problems` alone.
void require_no_exposure(const BenchmarkFolder& folder, ThreadPool& pool,
                         Diagnostics* private_problems = nullptr);

}  // namespace voxtally
