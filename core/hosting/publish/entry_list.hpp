// The submissions whose results may be published.
#pragma once

#include <span>
#include <vector>

#include "hosting/submissions.hpp"

namespace voxtally {

struct EntryList {
  std::vector<Submission> submissions{};
  /// The benchmark's, and what teams have asked for.
  Embargo embargo{};
};

/// An entry whose update has not been admitted keeps the manifest that was. Any other that cannot
/// be opened is left out, with a warning. Throws an Error where the
/// benchmark's embargo names a split or a submission that does not exist.
EntryList read_entry_list(const BenchmarkFolder& folder, Diagnostics& diagnostics);

/// Records one submission's errors as warnings, since they must not stop the others.
void warn_of(std::span<const Problem> problems, Diagnostics& diagnostics);

}  // namespace voxtally
