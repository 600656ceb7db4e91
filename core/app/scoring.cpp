#include "app/scoring.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "tasks/evaluate.hpp"

namespace voxtally {
namespace {

std::vector<CaseTable> evaluate_runs(const PlannedTask& planned, const CaseDone& case_done) {
  std::vector<const Side*> readable;
  for (const std::unique_ptr<Side>& side : planned.predictions) {
    if (side) readable.push_back(side.get());
  }
  if (readable.empty()) return {};
  return evaluate(*planned.open->reference, readable, planned.open->context, {}, case_done);
}

TaskEvidence task_evidence(const PlannedTask& planned, std::vector<CaseTable> tables,
                           ThreadPool& pool) {
  std::vector<CaseTable*> all(tables.size());
  std::ranges::transform(tables, all.begin(), [](CaseTable& table) { return &table; });
  share_classes(all);
  TaskEvidence evidence = planned.open->evidence();
  evidence.dataset_patients = planned.dataset_patients;
  for (std::size_t run = 0; run < tables.size(); ++run) {
    evidence.runs.push_back({planned.runs[run].name, std::move(tables[run]),
                             hash_inputs(*planned.predictions[run], pool)});
  }
  return evidence;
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

Evidence gather(const Plan& plan, Workbench& workbench) {
  std::size_t total = 0;
  for (const PlannedTask& planned : plan.tasks) total += planned.open->cohort.case_ids.size();
  std::size_t done = 0;
  const CaseDone case_done = [&](const std::string& case_id) {
    if (workbench.progress) workbench.progress(++done, total, case_id);
  };
  std::vector<std::vector<CaseTable>> tables;
  for (const PlannedTask& planned : plan.tasks) tables.push_back(evaluate_runs(planned, case_done));
  workbench.diagnostics.throw_if_errors();

  Evidence evidence{.benchmark = plan.benchmark, .split = plan.split};
  for (std::size_t index = 0; index < tables.size(); ++index) {
    evidence.tasks.push_back(
        task_evidence(plan.tasks[index], std::move(tables[index]), workbench.pool));
  }
  return evidence;
}

}  // namespace voxtally
