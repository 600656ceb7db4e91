// Dividing patients into two sets that look alike.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally::stats {

/// Cases that must stay on one side, usually a patient's.
struct SplitUnit {
  std::string id{};
  /// For each case, its value in each of the columns to balance.
  std::vector<std::vector<std::string>> cases{};
};

/// For each unit, whether it is held out. About `held_out_share` of the cases are: in all, for each
/// value of each column, and for each combination of values. The result depends on the seed and on
/// the units' ids and values, not on their order.
///
/// Units are placed largest first, each on the side that lowers the summed squared departures from
/// those targets. Moves and swaps then follow for as long as they lower it.
std::vector<bool> balanced_split(std::span<const SplitUnit> units, double held_out_share,
                                 std::string_view seed);

}  // namespace voxtally::stats
