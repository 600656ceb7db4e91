#include "voxtally/voxtally.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "app/analysis/analysis.hpp"
#include "app/report.hpp"
#include "app/scoring.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace voxtally {
namespace {

std::vector<std::string> lines_of(const Diagnostics& diagnostics) {
  std::vector<std::string> lines;
  for (const Problem& problem : diagnostics.problems()) {
    lines.push_back(text("{}: {}", severity_name(problem.severity), describe(problem)));
  }
  return lines;
}

Result run(int threads, const std::function<Plan(Workbench&)>& make_plan) {
  ThreadPool pool(threads);
  Diagnostics diagnostics;
  Workbench workbench{pool, diagnostics};
  Result result;
  const bool succeeded = diagnostics.attempt([&] {
    const Evidence evidence = gather(make_plan(workbench), workbench);
    const Json analysis = analyse(evidence, pool);
    result.scores = summary_scores(evidence, analysis);
    result.json = dump_json(report_json(evidence, analysis));
  });
  result.notes = lines_of(diagnostics);
  if (!succeeded) throw std::runtime_error(join(result.notes, "\n"));
  return result;
}

}  // namespace

Result compare(const std::string& reference, const std::string& prediction,
               const CompareOptions& options) {
  return run(options.threads, [&](Workbench& workbench) {
    return plan_comparison(reference, prediction, options, workbench);
  });
}

Result score(const std::string& benchmark, const std::string& submission,
             const ScoreOptions& options) {
  return run(options.threads, [&](Workbench& workbench) {
    return plan_scoring(benchmark, submission, options, workbench);
  });
}

}  // namespace voxtally
