#include "cli/results.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/score_table.hpp"
#include "hosting/publish/receipt.hpp"
#include "report/html_report.hpp"
#include "report/report.hpp"

namespace voxtally {

void add_result_arguments(Command& command, ResultPaths& paths) {
  command.arguments.insert(
      command.arguments.end(),
      {{"--json", "FILE", "Write the full report; - for standard output", &paths.json},
       {"--cases", "FILE", "Write CSV: case,class,metric,value", &paths.cases},
       {"--summary", "FILE", "Write CSV: subgroup,class,metric,value,low,high,n", &paths.summary},
       {"--html", "FILE", "Write a report that opens in any browser", &paths.html}});
}

void write_results(const ResultPaths& paths, const Evidence& evidence, const Json& analysis) {
  require_own_results(paths.all());
  if (!paths.json.empty()) write_result(paths.json, dump_json(report_json(evidence, analysis)));
  if (!paths.cases.empty()) write_result(paths.cases, cases_csv(evidence));
  if (!paths.summary.empty()) write_result(paths.summary, summary_csv(evidence, analysis));
  if (!paths.receipt.empty())
    write_result(paths.receipt, dump_json(receipt_json(evidence, analysis)));
  if (!paths.html.empty()) write_result(paths.html, html_report(report_json(evidence, analysis)));
  if (std::ranges::count(paths.all(), kStandardOutput) == 0) print_scores(evidence, analysis);
}

}  // namespace voxtally
