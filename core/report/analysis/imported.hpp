// Per-case scores that other tools made: `<metric>.csv`, a row a case and a column a class.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/thread_pool.hpp"
#include "evaluation/benchmark.hpp"
#include "evaluation/score_sheet.hpp"
#include "io/files/source.hpp"
#include "io/tables/json.hpp"
#include "metrics/case_table.hpp"
#include "metrics/cohort.hpp"
#include "metrics/metric.hpp"

namespace voxtally {

struct ModelFiles {
  std::string id{};
  Source files{};
};

struct ImportOptions {
  /// Only its id, dataset, metadata columns and subgroups are read.
  Task task{};
  std::optional<File> metadata{};
  /// If it is empty, Dice ranks where there is one.
  std::string ranking_metric{};
  /// For metrics whose names do not tell. Otherwise higher is better.
  std::vector<std::string> lower_is_better{};
};

struct ImportedModel {
  std::string id{};
  /// Over all the cases that any model has, with a quantity a metric.
  CaseTable table{};
  /// The rows that its own files have.
  std::vector<std::uint32_t> rows{};
  std::size_t covered_cases = 0;

  [[nodiscard]] bool has(const std::string& metric) const;
};

struct ImportedScores {
  Task task{};
  /// The first ranks the models.
  std::vector<Metric> metrics{};
  std::vector<ImportedModel> models{};
  /// All the cases that any model has.
  Cohort cohort{};
  /// The rows that every model has; never empty.
  std::vector<std::uint32_t> common_rows{};
};

/// For each common row, whether all the models that have the metric have a value in the class.
/// They are ranked on these cells alone, so that none gains by leaving a hard case blank.
std::vector<bool> shared_cells(const ImportedScores& scores, const std::string& class_name,
                               const std::string& metric);

/// The models in a folder of `<model>/<metric>.csv`, by name.
std::vector<ModelFiles> find_models(const Source& folder);

/// Throws an Error with all that is wrong. Warnings go to `diagnostics`.
ImportedScores import_scores(std::span<const ModelFiles> models, const ImportOptions& options,
                             Diagnostics& diagnostics);

/// Its two steps. A table's metric is its file's name in lower case.
stats::Sheets read_sheets(const ModelFiles& model,
                          const std::function<bool(const std::string&)>& is_wanted,
                          Diagnostics& problems);
ImportedScores join_sheets(std::span<const std::string> models, std::vector<stats::Sheets> sheets,
                           const ImportOptions& options, Diagnostics& diagnostics);

/// Records an error for each value that the metric cannot have.
void check_range(const Metric& metric, const stats::ScoreSheet& sheet, Diagnostics& problems);

/// A `TaskRanking` on the common cases, with each model's coverage. A cell that is blank for one
/// model is left out for all. As on any board, subgroups have their classes only where these are
/// few, unless `every_class` is set.
Json rank_imported(const ImportedScores& scores, const StatisticsSpec& settings, ThreadPool& pool,
                   bool every_class = false);

/// metric,class,better,worse,pairs,p,p_holm. Each test reads all the cases that its two models
/// have.
std::string pairs_csv(const ImportedScores& scores, ThreadPool& pool);

/// model,subgroup,class,metric,value,low,high,n from a `TaskRanking`.
std::string ranking_summary_csv(const Json& ranking);

}  // namespace voxtally
