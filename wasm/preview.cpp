#include "wasm/preview.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "dataset/case_files.hpp"
#include "dataset/coverage.hpp"
#include "dataset/reader.hpp"
#include "io/tables/csv.hpp"
#include "tasks/registry.hpp"
#include "wasm/call.hpp"
#include "wasm/job.hpp"

namespace voxtally {
namespace {

using Ids = std::vector<std::string>;

Ids without(const Ids& kept, const Ids& removed) {
  Ids rest;
  std::ranges::set_difference(kept, removed, std::back_inserter(rest));
  return rest;
}

Json task_match(const PlannedTask& planned) {
  const OpenTask& open = *planned.open;
  const Ids& expected = open.reference->case_ids;
  Json runs = Json::array();
  for (std::size_t run = 0; run < planned.runs.size(); ++run) {
    const CaseIndex* side = planned.predictions[run].get();
    if (side == nullptr) continue;
    check_coverage(expected, side->case_ids, side->name, open.context);
    const Ids missing = without(expected, side->case_ids);
    runs.push_back({{"name", planned.runs[run].name},
                    {"matched", expected.size() - missing.size()},
                    {"missing", missing},
                    {"surplus", without(side->case_ids, expected)}});
  }
  return {{"id", open.task.id},
          {"title", open.task.title},
          {"cases", expected.size()},
          {"runs", std::move(runs)}};
}

/// How many cases the files have if they are taken for this task's; 0 if they cannot be.
std::size_t matches_as(const Task& task, const Fields& request, ThreadPool& pool) {
  Diagnostics ignored;
  Runtime runtime{pool, ignored};
  ScoreOptions options = score_options(request);
  options.task = task.id;
  std::size_t matched = 0;
  ignored.attempt([&] {
    const Plan plan =
        plan_scoring(request.string("benchmark"), request.string("prediction"), options, runtime);
    for (const PlannedTask& planned : plan.tasks) {
      if (planned.open->task.id != task.id) continue;
      const Json match = task_match(planned);
      for (const Json& run : match["runs"]) matched += run["matched"].get<std::size_t>();
    }
  });
  return matched;
}

Ids likeliest_tasks(const Fields& request, ThreadPool& pool) {
  const Benchmark benchmark = read_benchmark(open_benchmark_folder(request.string("benchmark")));
  Ids best;
  std::size_t most = 1;
  for (const Task& task : benchmark.tasks) {
    const std::size_t matched = matches_as(task, request, pool);
    if (matched > most) best.clear();
    most = std::max(most, matched);
    if (matched == most) best.push_back(task.id);
  }
  return best;
}

void fill_inspection(const Fields& request, Runtime& runtime, Json& answer) {
  Diagnostics& diagnostics = runtime.diagnostics;
  diagnostics.attempt([&] {
    const Plan& plan = kept_job().plan(request, runtime);
    for (const PlannedTask& planned : plan.tasks) answer["tasks"].push_back(task_match(planned));
  });
  kept_job().add_problems_to(diagnostics);
  if (request.has("benchmark")) {
    const bool unnamed =
        std::ranges::count(diagnostics.problems(), "unknown-task", &Problem::code) > 0;
    if (unnamed) answer["candidates"] = likeliest_tasks(request, runtime.pool);
  } else if (!request.has("kind")) {
    const Source reference = open_source(request.string("reference"));
    answer["kind"] = infer_kind(reference, open_source(request.string("prediction"))).id;
  }
}

Json layout_of(const std::string& id, const std::string& title, const TaskSpec& spec,
               const Ids& case_ids) {
  return {{"id", id}, {"title", title}, {"layout", example_layout(spec, case_ids)}};
}

void fill_layouts(const Fields& request, Runtime& runtime, Json& answer) {
  Json& tasks = answer["tasks"] = Json::array();
  if (!request.has("benchmark")) {
    for (const TaskKind& kind : task_kinds()) {
      tasks.push_back(layout_of(kind.id, kind.title, default_spec(kind), {"case_01", "case_02"}));
    }
    return;
  }
  const Source folder = open_benchmark_folder(request.string("benchmark"));
  const Benchmark benchmark = read_benchmark(folder);
  const Split& split = benchmark.split(request.string("split"));
  for (const Task& task : benchmark.tasks) {
    TaskFiles files = find_task_files(folder, task, split);
    if (files.reference.files.empty()) continue;
    const OpenTask open(task, split, std::move(files), runtime);
    tasks.push_back(layout_of(task.id, task.title, task.spec, open.reference->case_ids));
  }
}

}  // namespace

std::string inspect(const std::string& request) { return call(request, fill_inspection); }

std::string layouts(const std::string& request) { return call(request, fill_layouts); }

std::string columns(const std::string& request) {
  return call(request, [](const Fields& fields, Runtime&, Json& answer) {
    answer["columns"] = CsvTable(only_table(open_source(fields.string("path")))).header();
  });
}

}  // namespace voxtally
