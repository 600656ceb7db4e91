// Submissions that hold per-case scores from another tool, in place of predictions.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evaluation/imports/imported.hpp"
#include "hosting/publish/scored_split.hpp"

namespace voxtally {

struct ImportedEntry {
  Attempt* attempt = nullptr;
  Sheets sheets{};
  /// The cases in which it lacks no value. Unset where the benchmark ranks on common cases.
  std::optional<std::size_t> complete_cases{};
};

/// The tables of one split's entries, made comparable.
class ImportedEntries {
 public:
  /// Fails each attempt whose tables are malformed, or are of other cases than the rest.
  ImportedEntries(const BenchmarkFolder& folder, ScoredSplit& scored, Diagnostics& warnings);

  /// Nothing where no entry of the track has the task.
  [[nodiscard]] std::optional<ImportedScores> scores(const Task& task, const std::string& track,
                                                     Diagnostics& warnings) const;

 private:
  const BenchmarkFolder& folder_;
  const Split& split_;
  std::map<const Task*, std::vector<ImportedEntry>> by_task_;
};

}  // namespace voxtally
