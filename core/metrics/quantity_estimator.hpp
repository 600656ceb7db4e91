// What the estimators share: a column for each class, and the rule for the aggregate.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "metrics/metric.hpp"

namespace voxtally {

using RowList = std::span<const std::uint32_t>;

class QuantityEstimator : public Estimator {
 public:
  QuantityEstimator(const CaseTable& table, std::string_view quantity);

  [[nodiscard]] bool reports(std::size_t output) const override;
  [[nodiscard]] bool uses(std::size_t output, std::size_t row) const override;
  [[nodiscard]] bool averages_classes() const override { return !stores_aggregate(); }

 protected:
  /// Whether a cell takes part in its column's score.
  [[nodiscard]] virtual bool counts(std::span<const double> cell) const { return !cell.empty(); }

  [[nodiscard]] std::size_t output_count() const { return columns_.size(); }
  [[nodiscard]] std::size_t aggregate() const { return columns_.size() - 1; }
  [[nodiscard]] bool stores_aggregate() const { return columns_.back() != nullptr; }
  /// Null where the table has none.
  [[nodiscard]] const Column* column(std::size_t output) const { return columns_[output]; }
  [[nodiscard]] std::span<const double> cell(std::size_t output, std::size_t row) const;

  /// The columns behind an output: its own or, for an aggregate that is not stored, the classes'.
  [[nodiscard]] std::span<const Column* const> sources(std::size_t output) const;

  /// The mean of a case's values in the columns behind an output, or NaN.
  [[nodiscard]] double mean_value(std::size_t output, std::size_t row) const;

  /// Unless the aggregate is stored, sets it to the mean of the classes that have a score.
  void average_classes(std::span<double> scores) const;

 private:
  std::vector<const Column*> columns_;
  std::vector<const Column*> class_columns_;
};

/// Prepares a `Made` from the table, the rows and these arguments.
template <class Made, class... Arguments>
EstimatorFactory factory_of(const Arguments&... arguments) {
  return [=](const CaseTable& table, RowList rows) {
    return std::make_unique<Made>(table, rows, arguments...);
  };
}

}  // namespace voxtally
