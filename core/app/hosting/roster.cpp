#include "app/hosting/roster.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace voxtally {
namespace {

/// A misspelt id would publish what was meant to be withheld.
void require_known(const Embargo& embargo, const BenchmarkFolder& folder) {
  for (const std::string& id : embargo.splits) static_cast<void>(folder.benchmark.split(id));
  const std::vector<std::string> ids = submission_ids(folder);
  for (const std::string& id : embargo.submissions) {
    if (!std::ranges::binary_search(ids, id)) open_submission(folder, id);
  }
}

}  // namespace

Roster read_roster(const BenchmarkFolder& folder, Diagnostics& diagnostics) {
  Roster roster{.embargo = folder.benchmark.hosting.embargo};
  require_known(roster.embargo, folder);
  for (const std::string& id : submission_ids(folder)) {
    if (std::ranges::count(roster.embargo.submissions, id) > 0) continue;
    try {
      Submission submission = open_submission(folder, id);
      if (submission.manifest.embargo) {
        roster.embargo.submissions.push_back(id);
      } else {
        roster.submissions.push_back(std::move(submission));
      }
    } catch (const Error& error) {
      warn_of(error.problems(), diagnostics);
      diagnostics.warn({.code = "not-scored",
                        .message = text("The submission {} is left out.", id),
                        .remedy = "`voxtally check` lists its problems."});
    }
  }
  return roster;
}

void warn_of(std::span<const Problem> problems, Diagnostics& diagnostics) {
  for (Problem problem : problems) {
    problem.severity = std::max(problem.severity, Severity::kWarning);
    diagnostics.add(std::move(problem));
  }
}

}  // namespace voxtally
