// The statistics of each model on one task, from which reports and rankings both start.
#pragma once

#include <vector>

#include "report/analysis/composite.hpp"
#include "report/analysis/model_scores.hpp"

namespace voxtally::stats {

struct Analysis {
  /// Subgroups are scored class by class where the classes are at most `most_classes`.
  Analysis(const Entries& entries, Sampler& sampler, std::size_t most_classes);

  [[nodiscard]] std::vector<SubgroupInfo> subgroups() const;
  /// Empty unless the benchmark asks for the recipe.
  [[nodiscard]] std::vector<GroupTest> group_tests() const;
  /// What composite scores are made of.
  [[nodiscard]] TaskScores task_scores() const;

  Study study;
  std::vector<ModelAnalysis> models;
};

}  // namespace voxtally::stats
