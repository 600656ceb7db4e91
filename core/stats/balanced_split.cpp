#include "stats/balanced_split.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/format.hpp"
#include "base/sha256.hpp"

namespace voxtally::stats {
namespace {

// Users ask for a share of all cases and of each combination, so those outweigh single columns.
constexpr double kTotalWeight = 4;
constexpr double kCombinationWeight = 8;
constexpr double kLeastGain = 1e-9;
// How many units further on in the seeded order are tried as partners in a swap.
constexpr std::size_t kSwapWindow = 256;
constexpr int kMostPasses = 20;

/// The held-out cases of each stratum, less its target.
class Balance {
 public:
  Balance(std::span<const SplitUnit> units, double share)
      : share_(share), counts_(units.size()), held_out_(units.size()) {
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      for (const auto& values : units[unit].cases) {
        count(unit, {kAll, {}}, kTotalWeight);
        count(unit, {kAll + 1, values}, kCombinationWeight);
        for (std::size_t column = 0; column < values.size(); ++column) {
          count(unit, {kAll + 2 + column, {values[column]}}, 1);
        }
      }
    }
  }

  /// Adds a unit's cases to the targets and keeps it in, which `flip` may then change.
  void admit(std::size_t unit) {
    for (const auto& [stratum, cases] : counts_[unit]) stratum->excess -= share_ * cases;
  }

  /// Moves a unit to the other side and returns the change in the cost.
  double flip(std::size_t unit) {
    const double sign = held_out_[unit] ? -1 : 1;
    held_out_[unit] = !held_out_[unit];
    double change = 0;
    for (const auto& [stratum, cases] : counts_[unit]) {
      change += stratum->weight * cases * (2 * sign * stratum->excess + cases);
      stratum->excess += sign * cases;
    }
    return change;
  }

  /// Flips the units if that lowers the cost.
  bool try_flips(std::initializer_list<std::size_t> units) {
    double change = 0;
    for (const std::size_t unit : units) change += flip(unit);
    if (change < -kLeastGain) return true;
    for (const std::size_t unit : units) flip(unit);
    return false;
  }

  [[nodiscard]] const std::vector<bool>& held_out() const { return held_out_; }

 private:
  struct Stratum {
    double weight = 1;
    double excess = 0;
  };
  using Key = std::pair<std::size_t, std::vector<std::string>>;
  using Count = std::pair<Stratum*, double>;
  static constexpr std::size_t kAll = 0;

  void count(std::size_t unit, Key key, double weight) {
    Stratum* stratum = &strata_.try_emplace(std::move(key), Stratum{weight}).first->second;
    const auto known = std::ranges::find(counts_[unit], stratum, &Count::first);
    if (known == counts_[unit].end()) {
      counts_[unit].emplace_back(stratum, 1);
    } else {
      known->second += 1;
    }
  }

  double share_;
  std::map<Key, Stratum> strata_;
  std::vector<std::vector<Count>> counts_;
  std::vector<bool> held_out_;
};

std::vector<std::size_t> seeded_order(std::span<const SplitUnit> units, std::string_view seed) {
  std::vector<std::string> hashes;
  for (const SplitUnit& unit : units) hashes.push_back(sha256(formatted("{}:{}", seed, unit.id)));
  std::vector<std::size_t> order(units.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, [&](std::size_t left, std::size_t right) {
    const std::size_t left_size = units[left].cases.size();
    const std::size_t right_size = units[right].cases.size();
    return std::tie(right_size, hashes[left]) < std::tie(left_size, hashes[right]);
  });
  return order;
}

bool improve(Balance& balance, std::span<const std::size_t> order) {
  bool improved = false;
  for (std::size_t first = 0; first < order.size(); ++first) {
    improved |= balance.try_flips({order[first]});
    const std::size_t end = std::min(order.size(), first + kSwapWindow);
    for (std::size_t second = first + 1; second < end; ++second) {
      if (balance.held_out()[order[first]] == balance.held_out()[order[second]]) continue;
      improved |= balance.try_flips({order[first], order[second]});
    }
  }
  return improved;
}

}  // namespace

std::vector<bool> balanced_split(std::span<const SplitUnit> units, double held_out_share,
                                 std::string_view seed) {
  Balance balance(units, held_out_share);
  const std::vector<std::size_t> order = seeded_order(units, seed);
  for (const std::size_t unit : order) {
    balance.admit(unit);
    balance.try_flips({unit});
  }
  for (int pass = 0; pass < kMostPasses; ++pass) {
    if (!improve(balance, order)) break;
  }
  return balance.held_out();
}

}  // namespace voxtally::stats
