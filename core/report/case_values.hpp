// Each case's own value of the metrics that have one.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "metrics/case_table.hpp"
#include "metrics/metric.hpp"

namespace voxtally {

struct CaseValues {
  std::string metric{};
  std::string class_name{};
  /// One a case; NaN where it is undefined.
  std::vector<double> values{};
};

/// By class, the aggregate last, and within a class by metric.
std::vector<CaseValues> case_values(std::span<const Metric> metrics, const CaseTable& table);

}  // namespace voxtally
