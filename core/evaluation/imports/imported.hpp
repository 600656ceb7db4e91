// From several models' tables of per-case scores to evaluations.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluation/evaluation.hpp"
#include "evaluation/imports/sheet_metrics.hpp"

namespace voxtally {

struct ImportOptions {
  std::optional<File> metadata{};
  /// If it is empty, Dice ranks where there is one.
  std::string ranking_metric{};
  Directions directions{};
  /// What a cell stands for that only some models leave blank: "skip" it for all, or the "worst" or
  /// "best" score. If it is empty, such cells are refused.
  std::string blanks{};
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
