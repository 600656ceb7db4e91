// One table of per-case scores that another tool wrote, and what its name says about the metric.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "io/files/source.hpp"
#include "metrics/metric.hpp"

namespace voxtally::stats {

struct ScoreSheet {
  ScoreSheet() = default;
  /// Throws an Error with all that is wrong. Warnings go to `diagnostics`.
  ScoreSheet(const File& file, Diagnostics& diagnostics);

  std::string file_name{};
  std::vector<std::string> classes{};
  /// By case: a value for each class, NaN where it is blank.
  std::map<std::string, std::vector<double>, std::less<>> cases{};
};

/// One model's tables, by metric.
using Sheets = std::map<std::string, ScoreSheet>;

/// The metric of voxtally's that a file of this name holds, such as Dice for `dsc`.
std::optional<Metric> known_metric(std::string_view name);

}  // namespace voxtally::stats
