#include "app/hosting/imported_models.hpp"

#include <algorithm>

namespace voxtally {

Source all_files(const SubmittedTask& sent) {
  Source tables{.name = sent.runs.front().source.name};
  for (const RunFiles& run : sent.runs) {
    tables.files.insert(tables.files.end(), run.source.files.begin(), run.source.files.end());
  }
  return tables;
}

std::vector<ModelFiles> imported_models(const Benchmark& benchmark, const ScoredSplit& scored,
                                        const Task& task, const std::string& track,
                                        Diagnostics& diagnostics) {
  std::vector<ModelFiles> models;
  for (const Attempt& attempt : scored.attempts) {
    if (!attempt.is_scored() || attempt.submission->manifest.track != track) continue;
    const auto submitted = find_tasks(benchmark, *scored.split, attempt.predictions, diagnostics);
    const auto sent = std::ranges::find(submitted, &task, &SubmittedTask::task);
    if (sent != submitted.end()) models.push_back({attempt.submission->id, all_files(*sent)});
  }
  return models;
}

}  // namespace voxtally
