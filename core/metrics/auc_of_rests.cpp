#include "metrics/auc_of_rests.hpp"

#include <algorithm>
#include <functional>

namespace voxtally {
namespace {

enum Side : std::uint32_t { kHit, kAlarm };

struct Record {
  double confidence;
  double hits;
  double alarms;
  std::uint32_t row;
};

}  // namespace

AucOfRests::AucOfRests(const Column& ranked, std::span<const std::uint32_t> group_of_row,
                       std::size_t groups)
    : groups_(groups) {
  std::vector<Record> records;
  for (std::uint32_t row = 0; row < group_of_row.size(); ++row) {
    for (auto cell = ranked.cell(row); !cell.empty(); cell = cell.subspan(ranked.width)) {
      records.push_back({cell[0], cell[1], cell[2], row});
    }
  }
  // All sums are exact, so the order among equal confidences changes none.
  std::ranges::sort(records, std::greater(), &Record::confidence);
  for (auto first = records.begin(), past = first; first != records.end(); first = past) {
    past = std::find_if(first, records.end(),
                        [&](const Record& next) { return next.confidence != first->confidence; });
    const auto add = [&](Side side, double share) {
      for (const Record& record : std::span(first, past)) {
        const double amount = share * (side == kHit ? record.hits : record.alarms);
        if (amount > 0)
          entries_.push_back({record.row, 2 * group_of_row[record.row] + side, amount});
      }
    };
    // Half of a tied hit goes before the false alarms and half after, so ties count half.
    const bool tied = std::any_of(first, past, [](const Record& one) { return one.alarms > 0; });
    add(kHit, tied ? 0.5 : 1);
    add(kAlarm, 1);
    add(kHit, tied ? 0.5 : 0);
  }
}

void AucOfRests::estimate(Weights weights, double* scores, std::size_t stride) const {
  std::vector<SideSums> sums(2 * groups_);
  lane_kernels().pairs_by_group(weights.data(), entries_.data(), entries_.size(), sums.data());
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    double hits = 0;
    double alarms = 0;
    double ordered = 0;
    for (std::size_t group = 0; group < groups_; ++group) {
      hits += sums[2 * group + kHit].weight[lane];
      alarms += sums[2 * group + kAlarm].weight[lane];
      ordered += sums[2 * group + kAlarm].after_any[lane];
    }
    for (std::size_t group = 0; group < groups_; ++group) {
      const SideSums& hit = sums[2 * group + kHit];
      const SideSums& alarm = sums[2 * group + kAlarm];
      const double with_own_hit = hit.weight[lane] * alarms - hit.after_any[lane];
      const double with_own_alarm_only = alarm.after_any[lane] - alarm.after_own[lane];
      const double pairs = (hits - hit.weight[lane]) * (alarms - alarm.weight[lane]);
      scores[group * stride + lane] =
          pairs > 0 ? (ordered - with_own_hit - with_own_alarm_only) / pairs : kUndefined;
    }
  }
}

}  // namespace voxtally
