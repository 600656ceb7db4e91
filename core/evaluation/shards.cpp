#include "evaluation/shards.hpp"

#include <algorithm>
#include <iterator>

#include "base/format.hpp"
#include "base/text.hpp"
#include "evaluation/cache.hpp"
#include "evaluation/scoring.hpp"
#include "evaluation/stored_tables.hpp"
#include "io/files/output.hpp"

namespace voxtally {
namespace {

CaseTable merge_run(const PlannedTask& planned, const std::string& key, std::span<const File> files,
                    std::span<const KeyedTables> shards) {
  std::vector<CaseTable> parts;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto found = shards[index].find(key);
    if (found == shards[index].end()) {
      fail({.code = "foreign-shard",
            .file = files[index].name,
            .place = "task " + planned.open->task.id,
            .message = "It was made from other predictions, references or rules, or by another "
                       "version of voxtally.",
            .remedy = "Score this shard again."});
    }
    parts.push_back(found->second);
  }
  const Reference& reference = *planned.open->reference;
  CaseTable table = merge_tables(parts, reference.classes);
  if (table.case_ids == reference.case_ids) return table;
  std::vector<std::string> missing;
  std::ranges::set_difference(reference.case_ids, table.case_ids, std::back_inserter(missing));
  fail({.code = "missing-shard",
        .place = "task " + planned.open->task.id,
        .message =
            formatted("No shard has {}: {}.", counted(missing.size(), "case"), list_some(missing)),
        .remedy = "Give the files of all N shards."});
}

}  // namespace

Evidence gather_cached(const Plan& plan, const std::string& cache_folder, Runtime& runtime) {
  Evidence evidence = outline(plan, runtime);
  Cache cache{.folder = cache_folder};
  if (plan.split.is_private()) create_private_folder(cache_folder);
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    TaskEvidence& task = evidence.tasks[index];
    std::vector<RunJob> jobs;
    for (std::size_t run = 0; run < task.runs.size(); ++run) {
      jobs.push_back(
          {plan.tasks[index].predictions[run].get(), run_key(task, task.runs[run].inputs)});
    }
    score_runs(*plan.tasks[index].open, jobs, cache);
    for (std::size_t run = 0; run < jobs.size(); ++run) {
      for (Problem& problem : jobs[run].problems) runtime.diagnostics.add(std::move(problem));
      task.runs[run].table = std::move(jobs[run].table);
    }
    share_run_classes(task);
  }
  runtime.diagnostics.throw_if_errors();
  return evidence;
}

std::string score_shard(const Plan& plan, Shard shard, Runtime& runtime) {
  const Evidence evidence = outline(plan, runtime);
  KeyedTables stored;
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    const PlannedTask& planned = plan.tasks[index];
    std::vector<const CaseIndex*> predictions;
    for (const auto& side : planned.predictions) predictions.push_back(side.get());
    // Hints read a whole run, which a shard does not have.
    const TaskContext context{planned.open->task.spec, runtime.pool, runtime.diagnostics};
    std::vector<CaseTable> tables = evaluate(*planned.open->reference, predictions, context, shard);
    const TaskEvidence& task = evidence.tasks[index];
    for (std::size_t run = 0; run < tables.size(); ++run) {
      stored[run_key(task, task.runs[run].inputs)] = std::move(tables[run]);
    }
  }
  runtime.diagnostics.throw_if_errors();
  return encode_tables(stored);
}

Evidence merge_shards(const Plan& plan, std::span<const File> files, Runtime& runtime) {
  Evidence evidence = outline(plan, runtime);
  std::vector<KeyedTables> shards;
  for (const File& file : files) shards.push_back(read_tables(file));
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    TaskEvidence& task = evidence.tasks[index];
    for (RunEvidence& run : task.runs) {
      run.table = merge_run(plan.tasks[index], run_key(task, run.inputs), files, shards);
    }
    share_run_classes(task);
  }
  return evidence;
}

}  // namespace voxtally
