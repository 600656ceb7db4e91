// Everything about one model on one task that needs no other model.
#pragma once

#include <vector>

#include "report/analysis/study.hpp"
#include "report/scores.hpp"

namespace voxtally::stats {

/// By output and row. An output that has no per-case values is empty.
using ValuesByOutput = std::vector<std::vector<double>>;

struct ModelAnalysis {
  ModelScores reported{};
  /// Of the ranking metric.
  Estimate aggregate{};
  ValuesByOutput values{};
};

ModelAnalysis score_model(const Study& study, const Runs& runs);

ValuesByOutput values_by_output(const Study& study, const MetricFit& fit, const Metric& metric);

}  // namespace voxtally::stats
