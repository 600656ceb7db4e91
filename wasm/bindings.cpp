// The library for JavaScript. Every function is stateless: it takes a request as JSON text, reads
// the paths that it names from the module's file system, and returns an answer with `problems`.
// site/src/engine/protocol.ts has the shapes.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>

#include "evaluation/describe.hpp"
#include "evaluation/scoring.hpp"
#include "hosting/publish/receipt.hpp"
#include "report/analysis/analysis.hpp"
#include "report/html_report.hpp"
#include "report/report.hpp"
#include "wasm/call.hpp"
#include "wasm/preview.hpp"
#include "wasm/values.hpp"
#include "wasm/views.hpp"

namespace voxtally {
namespace {

Evidence evidence_for(const Fields& request, Runtime& runtime) {
  const Plan plan = plan_request(request, runtime);
  Evidence evidence;
  on_threads(runtime.pool, [&] { evidence = gather(plan, runtime); });
  return evidence;
}

struct ResultFile {
  const char* name;
  std::string content;
};

std::vector<ResultFile> result_files(const Evidence& evidence, bool with_receipt,
                                     ThreadPool& pool) {
  const Json analysis = analyse(evidence, pool);
  const Json report = report_json(evidence, analysis);
  std::vector<std::function<ResultFile()>> writers{
      [&] { return ResultFile{"json", dump_json(report)}; },
      [&] { return ResultFile{"html", html_report(report)}; },
      [&] { return ResultFile{"cases", cases_csv(evidence)}; },
      [&] { return ResultFile{"summary", summary_csv(evidence, analysis)}; }};
  if (with_receipt) {
    writers.emplace_back(
        [&] { return ResultFile{"receipt", dump_json(receipt_json(evidence, analysis))}; });
  }
  return pool.map(writers.size(), [&](std::size_t index) { return writers[index](); });
}

void fill_pair(const Fields& request, Runtime& runtime, Json& answer) {
  const Evidence first = evidence_for(request, runtime);
  const Evidence second = evidence_for(request.object("second"), runtime);
  answer["paired"] = compare_submissions(first, second, runtime.pool);
}

std::string describe_library() { return dump_json({{"kinds", describe_kinds()}}); }

emscripten::val score_files(const std::string& request, const emscripten::val& on_progress) {
  std::vector<ResultFile> files;
  const auto score = [&](const Fields& fields, Runtime& runtime, Json&) {
    const Plan plan = plan_request(fields, runtime);
    on_threads(runtime.pool, [&] {
      files = result_files(gather(plan, runtime), fields.has("benchmark"), runtime.pool);
    });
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
    answer["placement"] = place_among(parse_json(request, "request"));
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
