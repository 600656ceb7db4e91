#include "metrics/weighted_sums.hpp"

#include <algorithm>
#include <numeric>

namespace voxtally {

void WeightedSum::add(std::uint32_t row, double amount) {
  if (amount == 1) {
    unit_rows_.push_back(row);
  } else if (amount != 0) {
    rows_.push_back(row);
    amounts_.push_back(amount);
  }
}

void WeightedSum::evaluate(Weights weights, double* sums) const {
  const LaneKernels& kernels = lane_kernels();
  kernels.count(weights.data(), unit_rows_.data(), unit_rows_.size(), sums);
  kernels.add(weights.data(), rows_.data(), amounts_.data(), rows_.size(), sums);
}

RunningTotals::RunningTotals(std::span<const Item> items, std::size_t bucket_count)
    : entries_(items.size()), slots_(bucket_count) {
  std::vector<std::uint32_t> starts(bucket_count + 1);
  for (const Item& item : items) ++starts[item.bucket + 1];
  std::uint32_t slot = 0;
  for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
    if (starts[bucket + 1] > 0) ++slot;
    slots_[bucket] = slot;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  if (std::ranges::any_of(items, [](const Item& item) { return item.amount != 1; })) {
    amounts_.resize(items.size());
  }
  for (const Item& item : items) {
    const std::uint32_t place = starts[item.bucket]++;
    entries_[place] = {item.row, slots_[item.bucket]};
    if (!amounts_.empty()) amounts_[place] = item.amount;
  }
}

void RunningTotals::evaluate(Weights weights, LaneVector<double>& totals) const {
  const LaneKernels& kernels = lane_kernels();
  const std::size_t slot_count = last_slot() + 1;
  if (totals.size() < slot_count * kLanes) totals.resize(slot_count * kLanes);
  if (!amounts_.empty()) {
    kernels.running_sum(weights.data(), entries_.data(), amounts_.data(), entries_.size(),
                        totals.data());
    return;
  }
  thread_local LaneVector<std::int32_t> counts;
  if (counts.size() < slot_count * kLanes) counts.resize(slot_count * kLanes);
  kernels.running_count(weights.data(), entries_.data(), entries_.size(), counts.data());
  kernels.to_doubles(counts.data(), slot_count, totals.data());
}

}  // namespace voxtally
