// Submissions that hold per-case scores from another tool, in place of predictions. With no
// references, only the metadata and the entries can tell what there is to score.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "evaluation/imports/imported.hpp"
#include "evaluation/imports/score_sheet.hpp"
#include "evaluation/submission.hpp"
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

/// The metrics that the task lists or, with none, all of its kind. The first ranks.
std::vector<Metric> imported_metrics(const Task& task);

/// By the id of a metric of the task, with fractions for percentages and the declared names for
/// classes. Throws an Error where a table is malformed, or that of the ranking metric is absent.
Sheets read_entry_sheets(const std::string& id, const SubmittedTask& sent, Diagnostics& warnings);

/// Nothing where the task has no metadata.
using ListedCases = std::optional<std::set<std::string>>;

ListedCases listed_cases(const std::optional<File>& metadata,
                         std::span<const ImportedEntry> entries);

/// Fails the entries that spell the cases otherwise than the rest, or share no value with them.
/// With `common`, a value must be shared with all.
void fail_strangers(const Task& task, const ListedCases& listed, bool common,
                    std::span<ImportedEntry> entries);

/// Removes the cases that the metadata does not list, unless all entries have them.
void drop_unlisted(const ListedCases& listed, bool has_patients, std::span<ImportedEntry> entries,
                   Diagnostics& warnings);

/// Gives an entry the worst score wherever another has a value and it has none.
void fill_with_worst(const Task& task, std::span<ImportedEntry> entries, Diagnostics& warnings);

}  // namespace voxtally
