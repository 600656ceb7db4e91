#include "evaluation/scoring.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "dataset/evaluate.hpp"

namespace voxtally {
namespace {

std::vector<CaseTable> evaluate_runs(const PlannedTask& planned, const CaseDone& case_done) {
  std::vector<const CaseIndex*> readable;
  for (const std::unique_ptr<CaseIndex>& side : planned.predictions) {
    if (side) readable.push_back(side.get());
  }
  if (readable.empty()) return {};
  return evaluate(*planned.open->reference, readable, planned.open->context, {}, case_done);
}

void begin_evidence(const PlannedTask& planned, TaskEvidence& task, HashQueue& queue) {
  planned.open->begin_evidence(task, queue);
  task.dataset_patients = planned.dataset_patients;
  task.runs.resize(planned.runs.size());
  for (std::size_t run = 0; run < task.runs.size(); ++run) {
    task.runs[run].name = planned.runs[run].name;
    if (planned.predictions[run]) queue.add(*planned.predictions[run], task.runs[run].inputs);
  }
}

}  // namespace

void share_classes(std::span<CaseTable* const> tables) {
  const auto differ = [](const CaseTable* left, const CaseTable* right) {
    return left->classes != right->classes;
  };
  if (std::ranges::adjacent_find(tables, differ) == tables.end()) return;
  std::set<std::string> any;
  for (const CaseTable* table : tables) any.insert(table->classes.begin(), table->classes.end());
  std::vector<std::string> classes(any.begin(), any.end());
  std::ranges::sort(classes, numbers_first);
  for (CaseTable* table : tables) table->classes = classes;
}

void share_run_classes(TaskEvidence& task) {
  std::vector<CaseTable*> tables;
  for (RunEvidence& run : task.runs) tables.push_back(&run.table);
  share_classes(tables);
}

Evidence outline(const Plan& plan, Runtime& runtime) {
  runtime.diagnostics.throw_if_errors();
  Evidence evidence{.benchmark = plan.benchmark, .split = plan.split, .key = plan.key};
  evidence.tasks.resize(plan.tasks.size());
  HashQueue queue;
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    begin_evidence(plan.tasks[index], evidence.tasks[index], queue);
  }
  queue.run(runtime.pool);
  return evidence;
}

Evidence gather(const Plan& plan, Runtime& runtime) {
  std::size_t total = 0;
  for (const PlannedTask& planned : plan.tasks) total += planned.open->cohort.case_ids.size();
  std::size_t done = 0;
  const CaseDone case_done = [&](const std::string& case_id) {
    if (runtime.progress) runtime.progress(++done, total, case_id);
  };
  std::vector<std::vector<CaseTable>> tables;
  tables.reserve(plan.tasks.size());
  for (const PlannedTask& task : plan.tasks) tables.push_back(evaluate_runs(task, case_done));
  Evidence evidence = outline(plan, runtime);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    TaskEvidence& task = evidence.tasks[index];
    for (std::size_t run = 0; run < task.runs.size(); ++run) {
      task.runs[run].table = std::move(tables[index][run]);
    }
    share_run_classes(task);
  }
  return evidence;
}

}  // namespace voxtally
