#include "hosting/publish/imported_models.hpp"

#include <set>

#include "base/text.hpp"
#include "evaluation/metadata.hpp"
#include "io/files/paths.hpp"

namespace voxtally {
namespace {

/// With no metrics listed, a board keeps a name such as dsc that all its entries use.
std::string shown_name(const Task& task, const std::string& metric,
                       std::span<const Sheets> sheets) {
  std::set<std::string> names;
  for (const Sheets& own : sheets) {
    if (!own.contains(metric) || own.at(metric).file_name.empty()) continue;
    const std::string_view name = base_name(own.at(metric).file_name);
    names.insert(to_lower(name.substr(0, name.rfind('.'))));
  }
  return task.spec.metrics.empty() && names.size() == 1 ? *names.begin() : metric;
}

}  // namespace

ImportedEntries::ImportedEntries(const BenchmarkFolder& folder, ScoredSplit& scored,
                                 Diagnostics& warnings)
    : folder_(folder), split_(*scored.split) {
  const Benchmark& benchmark = folder.benchmark;
  for (Attempt& attempt : scored.attempts) {
    if (!attempt.is_scored()) continue;
    Diagnostics problems;
    problems.attempt([&] {
      for (const SubmittedTask& sent :
           find_tasks(benchmark, split_, attempt.predictions, problems)) {
        Sheets sheets = read_entry_sheets(attempt.submission->id, sent, warnings);
        by_task_[sent.task].push_back({&attempt, std::move(sheets)});
      }
    });
    if (problems.has_errors()) attempt.fail_with(problems.problems());
  }
  const auto remove_failed = [](std::vector<ImportedEntry>& entries) {
    std::erase_if(entries, [](const ImportedEntry& entry) { return !entry.attempt->is_scored(); });
  };
  const bool common = benchmark.statistics.common_cases;
  for (auto& [task, entries] : by_task_) {
    remove_failed(entries);
    const std::optional<File> metadata = find_task_files(folder.files, *task, split_).metadata;
    const ListedCases listed = listed_cases(metadata, entries);
    fail_strangers(*task, listed, common, entries);
    remove_failed(entries);
    drop_unlisted(listed, metadata && has_patient_column(*task, *metadata), entries, warnings);
  }
  for (auto& [task, entries] : by_task_) {
    remove_failed(entries);
    if (!common) fill_with_worst(*task, entries, warnings);
  }
}

std::optional<ImportedScores> ImportedEntries::scores(const Task& task, const std::string& track,
                                                      Diagnostics& warnings) const {
  if (!by_task_.contains(&task)) return std::nullopt;
  std::vector<const ImportedEntry*> entries;
  std::vector<std::string> ids;
  std::vector<Sheets> sheets;
  for (const ImportedEntry& entry : by_task_.at(&task)) {
    if (entry.attempt->submission->manifest.track != track) continue;
    entries.push_back(&entry);
    ids.push_back(entry.attempt->submission->id);
    sheets.push_back(entry.sheets);
  }
  if (entries.empty()) return std::nullopt;

  // Unless the benchmark asks for common cases, no uneven blank is left.
  ImportOptions options{.metadata = find_task_files(folder_.files, task, split_).metadata,
                        .blanks = "skip"};
  for (const Metric& metric : imported_metrics(task)) {
    const std::string name = shown_name(task, metric.id, sheets);
    if (options.ranking_metric.empty()) options.ranking_metric = name;
    for (Sheets& own : sheets) {
      if (auto sheet = own.extract(metric.id)) own.try_emplace(name, std::move(sheet.mapped()));
    }
  }
  ImportedScores scores = join_sheets(task, ids, std::move(sheets), options, warnings);
  for (std::size_t at = 0; at < entries.size(); ++at) {
    std::size_t& covered = scores.covered_cases[at];
    covered = entries[at]->complete_cases.value_or(covered);
  }
  return scores;
}

}  // namespace voxtally
