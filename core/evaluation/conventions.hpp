// What a result says about its metrics, and about the settings under which they were computed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "metrics/metric.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

struct MetricInfo {
  std::string id{};
  std::string title{};
  std::string unit{};
  Direction better = Direction::kHigher;
  double lowest = 0;
  double highest = 1;
  /// The private boards of 0.1.0 do not say.
  std::optional<bool> descriptive{};
  std::string caveat{};
};

std::vector<MetricInfo> metric_infos(std::span<const Metric> metrics);

/// A class that overrides the task's options.
struct ClassConventions {
  std::string name{};
  std::optional<double> tolerance_mm{};
  std::optional<double> threshold{};
};

struct Conventions {
  /// The policy on missing predictions.
  std::string missing{};
  /// Every option of the kind, in its order.
  std::vector<std::pair<std::string, OptionValue>> options{};
  std::vector<ClassConventions> classes{};
  /// The references have no spacing, so distances and `tolerance_mm` are in pixels.
  bool in_pixels = false;
};

Conventions conventions_of(const TaskSpec& spec);
/// With what the cases turned out to hold.
Conventions conventions_of(const TaskSpec& spec, const CaseTable& table);

/// Of all in a task's definition that can change its case tables.
std::string task_sha256(const TaskSpec& spec);

}  // namespace voxtally
