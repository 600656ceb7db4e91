#include "app/hosting/scored_split.hpp"

#include <algorithm>

#include "app/plan.hpp"
#include "app/scoring.hpp"
#include "base/format.hpp"

namespace voxtally {
namespace {

template <class Action>
void try_for(Attempt& attempt, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    attempt.fail_with(error.problems());
  }
}

void consult_ledger(const BenchmarkFolder& folder, const Split& split, Attempt& attempt) {
  const LedgerEntry* access =
      folder.ledger ? folder.ledger->admission(split.id, attempt.submission_sha256) : nullptr;
  if (access != nullptr && access->submission == attempt.submission->id) {
    attempt.date = access->date;
  } else {
    attempt.status = "waiting";
  }
}

/// The runs of all attempts on one task, side by side.
struct OpenRuns {
  std::vector<Attempt*> owners;
  std::vector<RunEvidence> runs;
  std::vector<std::unique_ptr<Side>> sides;
  std::vector<RunJob> jobs;

  void add(Attempt& attempt, const RunFiles& files, const OpenTask& open,
           const TaskEvidence& task) {
    std::unique_ptr<Side> side = open.reference->open_prediction(files.source);
    runs.push_back({.name = files.name, .inputs = hash_inputs(*side, open.context.pool)});
    jobs.push_back({side.get(), run_key(task, runs.back().inputs)});
    sides.push_back(std::move(side));
    owners.push_back(&attempt);
  }

  void hand_back(const Task& task) {
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      if (!jobs[at].problems.empty()) owners[at]->fail_with(jobs[at].problems);
      runs[at].table = std::move(jobs[at].table);
      owners[at]->runs[&task].push_back(std::move(runs[at]));
    }
  }
};

std::vector<SubmittedTask> submitted_tasks(const Benchmark& benchmark, const ScoredSplit& scored,
                                           const Attempt& attempt) {
  Diagnostics problems;
  std::vector<SubmittedTask> submitted =
      find_tasks(benchmark, *scored.split, attempt.predictions, problems);
  for (const SubmittedTask& sent : submitted) {
    if (std::ranges::count(scored.tasks, sent.task, &TaskEvidence::task) > 0) continue;
    problems.add({.code = "no-reference",
                  .file = attempt.predictions.name,
                  .message = text("The split {} has no task {}.", scored.split->id, sent.task->id),
                  .remedy = "Remove these predictions."});
  }
  problems.throw_if_errors();
  if (submitted.empty()) {
    fail({.code = "no-cases",
          .file = attempt.predictions.name,
          .message = text("There are no predictions for the split {}.", scored.split->id),
          .remedy = "Put them in a folder for each task."});
  }
  return submitted;
}

void share_task_classes(const Task& task, std::vector<Attempt>& attempts) {
  std::vector<CaseTable*> tables;
  for (Attempt& attempt : attempts) {
    if (!attempt.is_scored()) attempt.runs.clear();
    if (!attempt.runs.contains(&task)) continue;
    for (RunEvidence& run : attempt.runs[&task]) tables.push_back(&run.table);
  }
  share_classes(tables);
}

}  // namespace

void Attempt::fail_with(std::span<const Problem> found) {
  status = "failed";
  problems.insert(problems.end(), found.begin(), found.end());
}

std::vector<Attempt> find_attempts(const BenchmarkFolder& folder, const Split& split,
                                   std::span<const Submission> submissions) {
  std::vector<Attempt> attempts;
  for (const Submission& submission : submissions) {
    Attempt attempt{.submission = &submission, .date = submission.manifest.date};
    try_for(attempt, [&] {
      if (split.is_private()) {
        attempt.submission_sha256 = submission_sha256(folder, submission, split);
        if (attempt.submission_sha256.empty()) return;
        if (folder.is_gated()) consult_ledger(folder, split, attempt);
      }
      if (attempt.is_scored()) attempt.predictions = predictions_for(folder, submission, split);
    });
    const bool has_files = !attempt.predictions.files.empty() || !attempt.submission_sha256.empty();
    if (has_files || !attempt.is_scored()) attempts.push_back(std::move(attempt));
  }
  return attempts;
}

void score_attempts(const Benchmark& benchmark, std::span<const std::unique_ptr<OpenTask>> tasks,
                    ScoredSplit& scored, Cache& cache) {
  std::vector<std::vector<SubmittedTask>> submitted(scored.attempts.size());
  for (std::size_t at = 0; at < submitted.size(); ++at) {
    Attempt& attempt = scored.attempts[at];
    if (!attempt.is_scored()) continue;
    try_for(attempt, [&] { submitted[at] = submitted_tasks(benchmark, scored, attempt); });
  }
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    const OpenTask& task = *tasks[index];
    OpenRuns open;
    for (std::size_t at = 0; at < submitted.size(); ++at) {
      Attempt& attempt = scored.attempts[at];
      const auto sent = std::ranges::find(submitted[at], &task.task, &SubmittedTask::task);
      if (sent == submitted[at].end() || !attempt.is_scored()) continue;
      for (const RunFiles& run : sent->runs) {
        try_for(attempt, [&] { open.add(attempt, run, task, scored.tasks[index]); });
      }
    }
    score_runs(task, open.jobs, cache);
    open.hand_back(task.task);
  }
  for (const auto& task : tasks) share_task_classes(task->task, scored.attempts);
}

std::vector<TaskEvidence> reference_evidence(std::span<const std::unique_ptr<OpenTask>> tasks) {
  std::vector<const OpenTask*> all;
  for (const auto& task : tasks) all.push_back(task.get());
  std::vector<TaskEvidence> evidence;
  for (const OpenTask* open : all) {
    evidence.push_back(open->evidence());
    evidence.back().dataset_patients = dataset_patients(all, open->task.dataset);
  }
  return evidence;
}

}  // namespace voxtally
