// Fixing a benchmark's references and rules as a release.
#pragma once

#include "evaluation/open_task.hpp"
#include "hosting/release.hpp"

namespace voxtally {

/// Hashes all references, writes the private splits' public lists of cases, and records the
/// release. An empty name keeps the definition's; another is written to the definition. A release
/// can be made again until a score or an access has been published under it.
///
/// A private split's quota starts anew where none of its cases was in an earlier release, or with
/// `renew_quota`.
Release make_release(const BenchmarkFolder& folder, Release release, bool renew_quota,
                     Runtime& runtime);

}  // namespace voxtally
