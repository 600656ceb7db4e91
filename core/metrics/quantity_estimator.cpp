#include "metrics/quantity_estimator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace voxtally {

QuantityEstimator::QuantityEstimator(const CaseTable& table, std::string_view quantity) {
  for (const std::string& name : table.classes) {
    columns_.push_back(table.find(name, quantity));
    if (columns_.back() != nullptr) class_columns_.push_back(columns_.back());
  }
  columns_.push_back(table.find(kAllClasses, quantity));
}

bool QuantityEstimator::reports(std::size_t output) const {
  return output == aggregate() || !class_columns_.empty() || !stores_aggregate();
}

bool QuantityEstimator::uses(std::size_t output, std::size_t row) const {
  return std::ranges::any_of(sources(output),
                             [&](const Column* source) { return counts(source->cell(row)); });
}

std::span<const double> QuantityEstimator::cell(std::size_t output, std::size_t row) const {
  return columns_[output] != nullptr ? columns_[output]->cell(row) : std::span<const double>();
}

std::span<const Column* const> QuantityEstimator::sources(std::size_t output) const {
  if (columns_[output] != nullptr) return std::span(columns_).subspan(output, 1);
  if (output == aggregate()) return class_columns_;
  return {};
}

double QuantityEstimator::mean_value(std::size_t output, std::size_t row) const {
  double sum = 0;
  int count = 0;
  for (const Column* source : sources(output)) {
    const std::span<const double> value = source->cell(row);
    if (value.empty() || std::isnan(value[0])) continue;
    sum += value[0];
    ++count;
  }
  return count > 0 ? sum / count : kUndefined;
}

void QuantityEstimator::average_classes(std::span<double> scores) const {
  if (stores_aggregate()) return;
  std::array<double, kLanes> sums{};
  std::array<double, kLanes> counts{};
  for (std::size_t output = 0; output < aggregate(); ++output) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double score = scores[output * kLanes + lane];
      sums[lane] += std::isnan(score) ? 0 : score;
      counts[lane] += std::isnan(score) ? 0 : 1;
    }
  }
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    scores[aggregate() * kLanes + lane] = counts[lane] > 0 ? sums[lane] / counts[lane] : kUndefined;
  }
}

}  // namespace voxtally
