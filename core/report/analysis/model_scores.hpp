// Everything about one model on one task that needs no other model.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "report/analysis/study.hpp"
#include "stats/gaps.hpp"

namespace voxtally::stats {

/// It points into its study.
struct ScoreRow {
  /// Null for everyone.
  const Subgroup* subgroup = nullptr;
  const Metric* metric = nullptr;
  std::size_t output = 0;
  Summary summary{};
  bool wilson = false;
  Support support{};
  /// For a mean over classes: how many have a score.
  std::optional<std::size_t> classes{};
  std::optional<Gap> gap{};
};

struct WorstGroup {
  const Subgroup* subgroup = nullptr;
  double value = 0;
  double gap = 0;
  /// Corrected for all the groups that were searched.
  double p_holm = kUndefined;
  std::size_t searched = 0;
};

struct Failure {
  std::size_t output = 0;
  Support support{};
  Summary worst_5_percent{};
  std::optional<Summary> missed{};
};

/// By output and row. An output that has no per-case values is empty.
using ValuesByOutput = std::vector<std::vector<double>>;

struct ModelScores {
  /// Everyone, then subgroup by subgroup. Within each, by class and then by metric.
  std::vector<ScoreRow> scores{};
  std::vector<WorstGroup> worst_groups{};
  std::vector<Failure> failures{};
  /// Of the ranking metric.
  Estimate aggregate{};
  Summary summary{};
  ValuesByOutput values{};
};

ModelScores score_model(const Study& study, const Runs& runs);

ValuesByOutput values_by_output(const Study& study, const MetricFit& fit, const Metric& metric);

}  // namespace voxtally::stats
