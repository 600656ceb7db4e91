#include "cli/results.hpp"

#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/hosting/receipt.hpp"
#include "app/html_report.hpp"
#include "app/report.hpp"
#include "base/format.hpp"
#include "cli/score_table.hpp"
#include "io/output.hpp"

namespace voxtally {
namespace {

std::vector<std::string> listed(const ResultPaths& paths) {
  return {paths.json, paths.cases, paths.summary, paths.html, paths.receipt};
}

}  // namespace

void write_result(const std::string& path, const std::string& bytes) {
  if (path == kStandardOutput) {
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
  } else {
    write_atomically(path, bytes);
  }
}

void add_result_arguments(Command& command, ResultPaths& paths) {
  command.arguments.insert(
      command.arguments.end(),
      {{"--json", "FILE", "Write the full report; - for standard output", &paths.json},
       {"--cases", "FILE", "Write CSV: case,class,metric,value", &paths.cases},
       {"--summary", "FILE", "Write CSV: subgroup,class,metric,value,low,high,n", &paths.summary},
       {"--html", "FILE", "Write a report that opens in any browser", &paths.html}});
}

void protect_inputs(const ResultPaths& paths, std::vector<std::string> inputs) {
  protect_files(listed(paths), std::move(inputs));
}

void protect_files(const std::vector<std::string>& results, std::vector<std::string> inputs) {
  for (const std::string& result : results) {
    if (result.empty()) continue;
    for (const std::string& other : inputs) {
      std::error_code absent;
      if (result != other && !std::filesystem::equivalent(result, other, absent)) continue;
      throw UsageError(text("{} is named twice, and writing a result there would lose it.", other));
    }
    inputs.push_back(result);
  }
}

void write_results(const ResultPaths& paths, const Evidence& evidence, const Json& analysis) {
  if (!paths.json.empty()) write_result(paths.json, dump_json(report_json(evidence, analysis)));
  if (!paths.cases.empty()) write_result(paths.cases, cases_csv(evidence));
  if (!paths.summary.empty()) write_result(paths.summary, summary_csv(evidence, analysis));
  if (!paths.receipt.empty())
    write_result(paths.receipt, dump_json(receipt_json(evidence, analysis)));
  if (!paths.html.empty()) write_result(paths.html, html_report(report_json(evidence, analysis)));
  if (std::ranges::count(listed(paths), kStandardOutput) == 0) print_scores(evidence, analysis);
}

}  // namespace voxtally
