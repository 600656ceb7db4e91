// Per-case scores that other tools made: `<metric>.csv`, a row a case and a column a class.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/benchmark.hpp"
#include "app/json.hpp"
#include "base/error.hpp"
#include "base/thread_pool.hpp"
#include "io/source.hpp"
#include "model/case_table.hpp"
#include "model/cohort.hpp"
#include "model/metric.hpp"

namespace voxtally {

struct ModelFiles {
  std::string id{};
  Source files{};
};

struct ImportOptions {
  /// Only its id, dataset, metadata columns, subgroups and listed metrics are read. The first
  /// metric ranks; with none listed, Dice does where there is one.
  Task task{};
  std::optional<File> metadata{};
  /// Directions for the metrics whose names do not tell.
  std::vector<std::string> lower_is_better{};
  std::vector<std::string> higher_is_better{};
};

struct ImportedModel {
  std::string id{};
  /// Over all the cases that any model has, with a quantity a metric.
  CaseTable table{};
  /// The rows that its own files have.
  std::vector<std::uint32_t> rows{};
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

/// The models in a folder of `<model>/<metric>.csv`, by name.
std::vector<ModelFiles> find_models(const Source& folder);

/// Throws an Error with all that is wrong. Warnings go to `diagnostics`.
ImportedScores import_scores(std::span<const ModelFiles> models, const ImportOptions& options,
                             Diagnostics& diagnostics);

/// A `TaskRanking` on the common cases, with each model's coverage.
Json rank_imported(const ImportedScores& scores, const StatisticsSpec& settings, ThreadPool& pool);

/// metric,class,better,worse,pairs,p,p_holm. Each test reads all the cases that its two models
/// have.
std::string pairs_csv(const ImportedScores& scores, ThreadPool& pool);

/// model,subgroup,class,metric,value,low,high,n from a `TaskRanking`.
std::string ranking_summary_csv(const Json& ranking);

}  // namespace voxtally
