#include "stats/agreement.hpp"

#include <algorithm>
#include <map>

#include "metrics/metric.hpp"

namespace voxtally::stats {
namespace {

using Votes = std::map<std::string, double>;

Votes count_votes(const Readings& readings) {
  Votes votes;
  for (const std::string& answer : readings) votes[answer] += 1;
  return votes;
}

double share_of_agreeing_pairs(const Votes& votes, double readers) {
  double pairs = 0;
  for (const auto& [answer, count] : votes) pairs += count * (count - 1);
  return pairs / (readers * (readers - 1));
}

double chance_agreement(const Votes& totals, double readings) {
  double chance = 0;
  for (const auto& [answer, count] : totals) chance += (count / readings) * (count / readings);
  return chance;
}

}  // namespace

Agreement reader_agreement(std::span<const Readings> cases) {
  Agreement result{.unanimous_share = kUndefined, .fleiss_kappa = kUndefined};
  Votes totals;
  double observed = 0;
  double unanimous = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Votes votes = count_votes(cases[index]);
    const bool complete = !votes.contains("");
    if (!complete || votes.size() > 1) result.disputed.push_back(index);
    if (!complete) continue;
    ++result.complete_cases;
    unanimous += votes.size() == 1 ? 1 : 0;
    observed += share_of_agreeing_pairs(votes, static_cast<double>(cases[index].size()));
    for (const auto& [answer, count] : votes) totals[answer] += count;
  }
  if (result.complete_cases == 0) return result;

  const auto complete = static_cast<double>(result.complete_cases);
  result.unanimous_share = unanimous / complete;
  if (totals.size() > 1) {
    const double chance = chance_agreement(totals, complete * static_cast<double>(cases[0].size()));
    result.fleiss_kappa = (observed / complete - chance) / (1 - chance);
  }
  return result;
}

std::string majority_answer(const Readings& readings) {
  for (const auto& [answer, count] : count_votes(readings)) {
    if (2 * count > static_cast<double>(readings.size())) return answer;
  }
  return "";
}

}  // namespace voxtally::stats
