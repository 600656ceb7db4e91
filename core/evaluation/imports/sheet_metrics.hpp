// What the names and values of another tool's tables say about their metrics.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluation/imports/score_sheet.hpp"

namespace voxtally {

/// The metric of voxtally's that a file of this name holds, such as Dice for `dsc`.
std::optional<Metric> known_metric(std::string_view name);

/// Records an error for each value that the metric cannot have.
void check_range(const Metric& metric, const ScoreSheet& sheet, Diagnostics& problems);

/// What a failure scores. A metric with no worst value, such as a distance, takes a million.
double worst_value(const Metric& metric);

/// The names of metrics whose own names do not tell which way is better.
struct Directions {
  std::vector<std::string> lower{};
  std::vector<std::string> higher{};
};

/// Those of all the models' tables. The first is `ranking`, else Dice, else the first that all
/// have. One with no known direction is descriptive, and an error if it is the first.
std::vector<Metric> sheet_metrics(std::span<const std::string> models,
                                  std::span<const Sheets> sheets, std::string_view ranking,
                                  const Directions& directions, Diagnostics& problems);

}  // namespace voxtally
