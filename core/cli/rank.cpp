#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/results.hpp"
#include "cli/tables.hpp"
#include "evaluation/plan.hpp"
#include "report/files.hpp"
#include "report/ranking.hpp"

namespace voxtally {
namespace {

struct RankFlags {
  std::string folder;
  std::string metadata;
  std::vector<std::string> by;
  std::optional<int> bootstrap;
  Task task{.id = "scores"};
  ImportOptions options;
  StatisticsSpec settings;
  std::string json;
  std::string summary;
  std::string pairs;
};

ImportOptions options_of(const RankFlags& flags) {
  ImportOptions options = flags.options;
  if (flags.metadata.empty()) return options;
  const Source source = open_source(flags.metadata);
  if (source.files.size() != 1) throw UsageError("--metadata takes one table, not a folder.");
  options.metadata = source.files[0];
  return options;
}

void run_rank(const RankFlags& flags, Runtime& runtime) {
  StatisticsSpec settings = flags.settings;
  settings.draws = flags.bootstrap.value_or(settings.draws);
  const std::vector<ModelFiles> models = find_models(open_source(flags.folder));
  std::vector<std::string> inputs{flags.folder, flags.metadata};
  for (const ModelFiles& model : models) {
    for (const File& file : model.files.files) inputs.push_back(file.name);
  }
  const std::vector<std::string> results{flags.json, flags.summary, flags.pairs};
  protect_files(results, std::move(inputs));

  Task task = flags.task;
  for (const std::string& typed : flags.by) task.subgroups.push_back(parse_subgroup(typed));
  const ImportedScores scores = import_scores(task, models, options_of(flags), runtime.diagnostics);
  const bool every_class = !flags.summary.empty() || !flags.json.empty();
  const TaskRanking ranking =
      rank_imported(scores, settings, runtime.pool, every_class ? SIZE_MAX : kMostBoardClasses);
  require_own_results(results);
  if (!flags.summary.empty()) write_result(flags.summary, summary_csv(ranking));
  if (!flags.pairs.empty()) write_result(flags.pairs, pairs_csv(scores, runtime.pool));
  if (!flags.json.empty())
    write_result(flags.json, ranking_json(ranking, {settings.draws, settings.seed}));
  if (std::ranges::count(results, kStandardOutput) == 0) print_ranking(ranking);
}

}  // namespace

Command rank_command() {
  const auto flags = std::make_shared<RankFlags>();
  ImportOptions& options = flags->options;
  return {
      .name = "rank",
      .summary = "Rank models from per-case scores that any tool has made",
      .examples =
          {"voxtally rank scores/ --summary summary.csv --pairs pairs.csv",
           "voxtally rank scores/ --metric nsd --metadata cases.csv --site hospital --by sex"},
      .arguments =
          {{"FOLDER", "", "Holds <model>/<metric>.csv, a row a case and a column a class",
            &flags->folder, true},
           {"--metric", "NAME", "The table that ranks; Dice by default", &options.ranking_metric},
           {"--ranking",
            "METHOD",
            "What to rank by; mean by default",
            &flags->settings.ranking,
            false,
            {"mean", "median", "mean_rank", "wins"}},
           {"--lower-is-better", "NAME", "For a metric that voxtally does not know; may repeat",
            &options.directions.lower},
           {"--higher-is-better", "NAME", "The same for the other way", &options.directions.higher},
           {"--blanks",
            "READING",
            "What a cell stands for that only some models leave blank",
            &options.blanks,
            false,
            {"skip", "worst", "best"}},
           {"--metadata", "CSV", "A table whose first column is the case id", &flags->metadata},
           {"--patient", "COLUMN", "Found in the files by default; none for each case alone",
            &flags->task.patient},
           {"--site", "COLUMN", "Rank again with each site left out", &flags->task.site},
           by_argument(flags->by),
           {"--subgroup-test",
            "NAME",
            "auto by default, or a benchmark's own recipe",
            &flags->settings.subgroup_test,
            false,
            {"auto", "fisher", "touchstone"}},
           bootstrap_argument(flags->bootstrap),
           threads_argument(),
           {"--json", "FILE", "Write the full ranking; - for standard output", &flags->json},
           {"--summary", "FILE", "Write CSV: model,subgroup,class,metric,value,low,high,n",
            &flags->summary},
           {"--pairs", "FILE", "Write CSV: metric,class,better,worse,pairs,p,p_holm",
            &flags->pairs}},
      .run = [flags](Runtime& runtime) { run_rank(*flags, runtime); }};
}

}  // namespace voxtally
