#include "report/case_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace voxtally {

std::vector<CaseValues> case_values(std::span<const Metric> metrics, const CaseTable& table) {
  std::vector<std::uint32_t> rows(table.case_ids.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<std::unique_ptr<Estimator>> estimators;
  for (const Metric& metric : metrics) estimators.push_back(metric.prepare(table, rows));

  std::vector<CaseValues> found;
  for (std::size_t output = 0; output <= table.classes.size(); ++output) {
    const std::string name(output < table.classes.size() ? table.classes[output] : kAllClasses);
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      const Estimator& estimator = *estimators[index];
      if (!estimator.reports(output)) continue;
      std::vector<double> values(rows.size());
      for (const std::uint32_t row : rows) values[row] = estimator.case_value(output, row);
      const bool none = std::ranges::all_of(values, [](double value) { return std::isnan(value); });
      if (none && !estimator.averages_cases()) continue;
      found.push_back({metrics[index].id, name, std::move(values)});
    }
  }
  return found;
}

}  // namespace voxtally
