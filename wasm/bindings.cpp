// The library for JavaScript. Every function is stateless: it takes a request as JSON text, reads
// the paths that it names from the module's file system, and returns an answer with `problems`.
// site/src/engine/protocol.ts has the shapes.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>

#include "app/analysis/analysis.hpp"
#include "app/describe.hpp"
#include "app/hosting/receipt.hpp"
#include "app/html_report.hpp"
#include "app/report.hpp"
#include "app/scoring.hpp"
#include "wasm/call.hpp"
#include "wasm/preview.hpp"
#include "wasm/views.hpp"

namespace voxtally {
namespace {

Evidence evidence_for(const Fields& request, Workbench& workbench) {
  return gather(plan_request(request, workbench), workbench);
}

void fill_files(const Fields& request, Workbench& workbench, Json& answer) {
  const Evidence evidence = evidence_for(request, workbench);
  const Json analysis = analyse(evidence, workbench.pool);
  const Json report = report_json(evidence, analysis);
  Json files{{"json", dump_json(report)},
             {"cases", cases_csv(evidence)},
             {"summary", summary_csv(evidence, analysis)},
             {"html", html_report(report)}};
  if (request.has("benchmark")) files["receipt"] = dump_json(receipt_json(evidence, analysis));
  answer["files"] = std::move(files);
}

void fill_pair(const Fields& request, Workbench& workbench, Json& answer) {
  const Evidence first = evidence_for(request, workbench);
  const Evidence second = evidence_for(request.object("second"), workbench);
  answer["paired"] = compare_submissions(first, second, workbench.pool);
}

std::string describe_library() { return dump_json({{"kinds", describe_kinds()}}); }

std::string score_files(const std::string& request, const emscripten::val& on_progress) {
  return call(request, fill_files, on_progress);
}

std::string pair(const std::string& request, const emscripten::val& on_progress) {
  return call(request, fill_pair, on_progress);
}

std::string place(const std::string& request) {
  return call(request, [&](const Fields&, Workbench&, Json& answer) {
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
