#include <memory>
#include <nlohmann/json.hpp>

#include "app/analysis/analysis.hpp"
#include "app/scoring.hpp"
#include "cli/commands.hpp"
#include "cli/results.hpp"
#include "cli/terminal.hpp"

namespace voxtally {
namespace {

struct ScoreFlags {
  std::string benchmark;
  std::string submission;
  ScoreOptions options;
  ResultPaths results;
};

void run_score(const ScoreFlags& flags, Diagnostics& diagnostics) {
  protect_inputs(flags.results, {flags.benchmark, flags.submission});
  ThreadPool pool(flags.options.threads);
  Workbench workbench{pool, diagnostics, progress_bar()};
  const Evidence evidence =
      gather(plan_scoring(flags.benchmark, flags.submission, flags.options, workbench), workbench);
  write_results(flags.results, evidence, analyse(evidence, pool));
}

}  // namespace

Command score_command() {
  const auto flags = std::make_shared<ScoreFlags>();
  ScoreOptions& options = flags->options;
  Command command{
      .name = "score",
      .summary = "Score a submission on a benchmark",
      .examples = {"voxtally score my-benchmark/ predictions.zip --json report.json",
                   "voxtally score my-benchmark/ liver.csv --task liver --split dev"},
      .arguments = {{"BENCHMARK", "", "The folder that holds benchmark.json", &flags->benchmark,
                     true},
                    {"SUBMISSION", "", "A file, folder or zip", &flags->submission, true},
                    {"--split", "ID", "The first public split by default", &options.split},
                    {"--task", "ID", "The task of files that no folder assigns to one",
                     &options.task},
                    {"--references", "FOLDER",
                     "Where the split is, if not in the benchmark's folder", &options.references},
                    by_argument(options.by),
                    bootstrap_argument(options.bootstrap),
                    threads_argument(options.threads)},
      .run = [flags](Diagnostics& diagnostics) { run_score(*flags, diagnostics); }};
  add_result_arguments(command, flags->results);
  return command;
}

}  // namespace voxtally
