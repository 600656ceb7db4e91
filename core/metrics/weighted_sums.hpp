// Lists of cases, prepared once and then summed under any number of weightings.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "metrics/lane_kernels.hpp"
#include "metrics/metric.hpp"

namespace voxtally {

class WeightedSum {
 public:
  void add(std::uint32_t row, double amount);
  /// Writes one sum a lane.
  void evaluate(Weights weights, double* sums) const;

 private:
  // Most counts are 0 or 1. The zeros are left out, and the ones are added as integers.
  std::vector<std::uint32_t> unit_rows_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> amounts_;
};

/// The weighted totals of the items in the first bucket, in the first two, and so on.
class RunningTotals {
 public:
  struct Item {
    std::uint32_t row;
    std::uint32_t bucket;
    double amount;
  };

  RunningTotals() = default;
  RunningTotals(std::span<const Item> items, std::size_t bucket_count);

  /// Where the total up to and including a bucket is found. Slot 0 holds zeros.
  [[nodiscard]] std::uint32_t slot(std::size_t bucket) const { return slots_[bucket]; }
  [[nodiscard]] std::uint32_t last_slot() const { return slots_.back(); }

  /// Writes `totals[slot * kLanes + lane]`, and enlarges `totals` where it must.
  void evaluate(Weights weights, LaneVector<double>& totals) const;

 private:
  std::vector<RunningEntry> entries_;
  /// Empty where all are 1.
  std::vector<double> amounts_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace voxtally
