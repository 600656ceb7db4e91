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

/// Those of all the models' tables. The first is `ranking`, else Dice, else the first that all
/// have.
std::vector<Metric> sheet_metrics(std::span<const std::string> models,
                                  std::span<const Sheets> sheets, std::string_view ranking,
                                  const std::vector<std::string>& lower_is_better,
                                  Diagnostics& problems);

}  // namespace voxtally
