// Quantiles under weights, as NumPy's `quantile` gives them for values repeated by their weights.
#include <algorithm>
#include <cmath>
#include <utility>

#include "metrics/estimators.hpp"
#include "metrics/quantity_estimator.hpp"
#include "metrics/weighted_sums.hpp"

namespace voxtally {
namespace {

// Running totals find the block that holds a position, in all lanes at once; a scan does the rest.
constexpr std::size_t kBlock = 16;

class SortedValues {
 public:
  explicit SortedValues(std::vector<std::pair<double, std::uint32_t>> values_and_rows)
      : sorted_(std::move(values_and_rows)) {
    std::ranges::sort(sorted_);
    std::vector<RunningTotals::Item> items;
    for (std::size_t index = 0; index < sorted_.size(); ++index) {
      items.push_back({sorted_[index].second, static_cast<std::uint32_t>(index / kBlock), 1});
    }
    blocks_ = RunningTotals(items, sorted_.size() / kBlock + 1);
  }

  void quantiles(Weights weights, double share, double* scores) const {
    thread_local LaneVector<double> totals;
    blocks_.evaluate(weights, totals);
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const double size = totals[blocks_.last_slot() * kLanes + lane];
      scores[lane] = kUndefined;
      if (size == 0) continue;
      const double position = share * (size - 1);
      const double below = value_at(std::floor(position), weights, totals, lane);
      const double above = value_at(std::ceil(position), weights, totals, lane);
      scores[lane] = below + (above - below) * (position - std::floor(position));
    }
  }

 private:
  [[nodiscard]] double value_at(double position, Weights weights, std::span<const double> totals,
                                std::size_t lane) const {
    // No block is empty, so slot i holds the weight before block i.
    std::size_t block = 0;
    for (std::size_t past = blocks_.last_slot(); past - block > 1;) {
      const std::size_t middle = (block + past) / 2;
      (totals[middle * kLanes + lane] <= position ? block : past) = middle;
    }
    double seen = totals[block * kLanes + lane];
    for (std::size_t index = block * kBlock;; ++index) {
      seen += weights[sorted_[index].second * kLanes + lane];
      if (seen > position) return sorted_[index].first;
    }
  }

  std::vector<std::pair<double, std::uint32_t>> sorted_;
  RunningTotals blocks_;
};

class Quantile final : public QuantityEstimator {
 public:
  Quantile(const CaseTable& table, RowList rows, std::string_view quantity, double share)
      : QuantityEstimator(table, quantity), share_(share) {
    for (std::size_t output = 0; output < output_count(); ++output) {
      std::vector<std::pair<double, std::uint32_t>> values;
      for (const std::uint32_t row : rows) {
        if (counts(cell(output, row))) values.emplace_back(cell(output, row)[0], row);
      }
      outputs_.emplace_back(std::move(values));
    }
  }

  void estimate(Weights weights, std::span<double> scores) const override {
    for (std::size_t output = 0; output < output_count(); ++output) {
      outputs_[output].quantiles(weights, share_, &scores[output * kLanes]);
    }
    average_classes(scores);
  }

  [[nodiscard]] std::optional<double> tail() const override { return std::min(share_, 1 - share_); }

 private:
  [[nodiscard]] bool counts(std::span<const double> value) const override {
    return !value.empty() && !std::isnan(value[0]);
  }

  double share_;
  std::vector<SortedValues> outputs_;
};

}  // namespace

EstimatorFactory quantile_of(std::string quantity, double share) {
  return factory_of<Quantile>(quantity, share);
}

}  // namespace voxtally
