// From several models' tables of per-case scores to evaluations.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluation/evaluation.hpp"
#include "evaluation/imports/score_sheet.hpp"

namespace voxtally {

struct ImportOptions {
  std::optional<File> metadata{};
  /// If it is empty, Dice ranks where there is one.
  std::string ranking_metric{};
  /// For metrics whose names do not tell. Otherwise higher is better.
  std::vector<std::string> lower_is_better{};
};

struct ImportedScores {
  /// All the cases that any model has.
  Evaluation own;
  /// What the models are ranked on: the cells in which all have a value, so that none gains by
  /// leaving a hard case blank.
  Evaluation common;
  /// By model.
  std::vector<std::size_t> covered_cases;
};

/// Of `task`, which outlives the scores, only the id, dataset, metadata columns and subgroups are
/// read. Throws an Error with all that is wrong. Warnings go to `diagnostics`.
ImportedScores import_scores(const Task& task, std::span<const ModelFiles> models,
                             const ImportOptions& options, Diagnostics& diagnostics);
ImportedScores join_sheets(const Task& task, std::span<const std::string> models,
                           std::vector<Sheets> sheets, const ImportOptions& options,
                           Diagnostics& diagnostics);

}  // namespace voxtally
