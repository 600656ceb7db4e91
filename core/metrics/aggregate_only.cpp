#include <utility>

#include "metrics/estimators.hpp"

namespace voxtally {
namespace {

class AggregateOnly final : public Estimator {
 public:
  AggregateOnly(std::unique_ptr<Estimator> inner, std::size_t aggregate)
      : inner_(std::move(inner)), aggregate_(aggregate) {}

  [[nodiscard]] bool reports(std::size_t output) const override { return output == aggregate_; }

  void estimate(Weights weights, std::span<double> scores) const override {
    inner_->estimate(weights, scores);
  }
  [[nodiscard]] bool uses(std::size_t output, std::size_t row) const override {
    return inner_->uses(output, row);
  }
  [[nodiscard]] double case_value(std::size_t output, std::size_t row) const override {
    return inner_->case_value(output, row);
  }
  [[nodiscard]] bool averages_cases() const override { return inner_->averages_cases(); }
  [[nodiscard]] std::optional<Proportion> proportion(std::size_t output) const override {
    return inner_->proportion(output);
  }
  [[nodiscard]] Outcomes outcomes(std::size_t output, std::size_t row) const override {
    return inner_->outcomes(output, row);
  }
  [[nodiscard]] std::size_t sum_count() const override { return inner_->sum_count(); }
  void add_up(Weights weights, std::span<double> sums) const override {
    inner_->add_up(weights, sums);
  }
  void from_sums(std::span<const double> sums, std::span<double> scores) const override {
    inner_->from_sums(sums, scores);
  }

 private:
  std::unique_ptr<Estimator> inner_;
  std::size_t aggregate_;
};

}  // namespace

EstimatorFactory aggregate_only(EstimatorFactory inner) {
  return [inner = std::move(inner)](const CaseTable& table, std::span<const std::uint32_t> rows) {
    return std::make_unique<AggregateOnly>(inner(table, rows), table.classes.size());
  };
}

}  // namespace voxtally
