#include "voxtally/voxtally.hpp"

#include <stdexcept>

#include "base/format.hpp"
#include "base/text.hpp"
#include "evaluation/scoring.hpp"
#include "report/files.hpp"

namespace voxtally {
namespace {

std::vector<std::string> lines_of(const Diagnostics& diagnostics) {
  std::vector<std::string> lines;
  for (const Problem& problem : diagnostics.problems()) {
    lines.push_back(formatted("{}: {}", severity_name(problem.severity), describe(problem)));
  }
  return lines;
}

Result run(int threads, const std::function<Plan(Runtime&)>& make_plan) {
  ThreadPool pool(threads);
  Diagnostics diagnostics;
  Runtime runtime{pool, diagnostics};
  Result result;
  const bool succeeded = diagnostics.attempt([&] {
    const Report report = make_report(evaluate_plan(make_plan(runtime), runtime), pool);
    result.json = report_json(report);
    for (const TaskReport& task : report.tasks) {
      for (const ScoreRow& row : task.model.scores) {
        const auto [low, high] = row.summary.interval;
        result.scores.push_back({task.id, row.subgroup, row.class_name, row.metric,
                                 row.summary.value, low, high, *row.n});
      }
    }
  });
  result.notes = lines_of(diagnostics);
  if (!succeeded) throw std::runtime_error(join(result.notes, "\n"));
  return result;
}

}  // namespace

Result compare(const std::string& reference, const std::string& prediction,
               const CompareOptions& options) {
  return run(options.threads, [&](Runtime& runtime) {
    return plan_comparison(reference, prediction, options, runtime);
  });
}

Result score(const std::string& benchmark, const std::string& submission,
             const ScoreOptions& options) {
  return run(options.threads, [&](Runtime& runtime) {
    return plan_scoring(benchmark, submission, options, runtime);
  });
}

}  // namespace voxtally
