// The library for JavaScript. Every function is stateless: it takes a request as JSON text, reads
// the paths that it names from the module's file system, and returns an answer with `problems`.
// site/src/engine/protocol.ts has the shapes.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>

#include "evaluation/describe.hpp"
#include "evaluation/scoring.hpp"
#include "report/files.hpp"
#include "report/json.hpp"
#include "report/receipt.hpp"
#include "wasm/call.hpp"
#include "wasm/preview.hpp"
#include "wasm/values.hpp"
#include "wasm/views.hpp"

namespace voxtally {
namespace {

SplitEvaluation evaluation_for(const Fields& request, Runtime& runtime) {
  const Plan plan = plan_request(request, runtime);
  SplitEvaluation evaluation;
  on_threads(runtime.pool, [&] { evaluation = evaluate_plan(plan, runtime); });
  return evaluation;
}

struct ResultFile {
  const char* name;
  std::string content;
};

std::vector<ResultFile> result_files(const SplitEvaluation& evaluation, ThreadPool& pool) {
  const Report report = make_report(evaluation, pool);
  std::vector<TaskView> views;
  for (const TaskReport& task : report.tasks) views.push_back(view_of(task));
  std::vector<ResultFile> files{{"json", report_json(report)},
                                {"views", dump_json(json_of(views))},
                                {"html", html_report(report)},
                                {"cases", cases_csv(report)},
                                {"summary", summary_csv(report)}};
  if (report.benchmark)
    files.push_back({"receipt", receipt_json(make_receipt(evaluation, report))});
  return files;
}

void fill_pair(const Fields& request, Runtime& runtime, Json& answer) {
  const SplitEvaluation first = evaluation_for(request, runtime);
  const SplitEvaluation second = evaluation_for(request.object("second"), runtime);
  answer["paired"]["tasks"] = json_of(compare_submissions(first, second, runtime.pool));
}

std::string describe_library() { return dump_json({{"kinds", describe_kinds()}}); }

emscripten::val score_files(const std::string& request, const emscripten::val& on_progress) {
  std::vector<ResultFile> files;
  const auto score = [&](const Fields& fields, Runtime& runtime, Json&) {
    const Plan plan = plan_request(fields, runtime);
    on_threads(runtime.pool,
               [&] { files = result_files(evaluate_plan(plan, runtime), runtime.pool); });
  };
  emscripten::val answer = parsed(call(request, score, on_progress));
  if (files.empty()) return answer;
  emscripten::val texts = emscripten::val::object();
  for (const auto& [name, content] : files) texts.set(name, decoded(content));
  answer.set("files", texts);
  return answer;
}

std::string pair(const std::string& request, const emscripten::val& on_progress) {
  return call(request, fill_pair, on_progress);
}

std::string place(const std::string& request) {
  return call(request, [&](const Fields&, Runtime&, Json& answer) {
    PlacementRequest asked;
    read_into(parse_json(request, "request"), asked);
    answer["placement"] = json_of(place_among(asked));
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(voxtally) {
  emscripten::function("describe", &describe_library);
  emscripten::function("score", &score_files);

  // For the site alone.
  emscripten::function("columns", &columns);
  emscripten::function("inspect", &inspect);
  emscripten::function("layouts", &layouts);
  emscripten::function("pair", &pair);
  emscripten::function("place", &place);
  emscripten::function("scan", &read_scan);
  emscripten::function("view", &view_case);
}

}  // namespace voxtally
