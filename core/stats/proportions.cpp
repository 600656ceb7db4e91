#include "stats/proportions.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "stats/distributions.hpp"

namespace voxtally::stats {
namespace {

double length(double x, double y) { return std::sqrt(x * x + y * y); }

}  // namespace

Interval wilson(Proportion share) {
  constexpr double kZ = kNormalCritical;
  const auto [successes, trials] = share;
  if (trials == 0) return {};
  const double centre = successes + kZ * kZ / 2;
  const double half_width = kZ * std::sqrt(successes * (trials - successes) / trials + kZ * kZ / 4);
  return {successes == 0 ? 0 : (centre - half_width) / (trials + kZ * kZ),
          successes == trials ? 1 : (centre + half_width) / (trials + kZ * kZ)};
}

Interval newcombe(Proportion first, Proportion second) {
  const double one = first.successes / first.trials;
  const double other = second.successes / second.trials;
  const Interval of_one = wilson(first);
  const Interval of_other = wilson(second);
  return {one - other - length(one - of_one.low, of_other.high - other),
          one - other + length(of_one.high - one, other - of_other.low)};
}

double fisher(Proportion first, Proportion second) {
  const double successes = first.successes + second.successes;
  const double least = std::max(0.0, successes - second.trials);
  const double most = std::min(successes, first.trials);
  // The chance of k + 1 successes in the first group over that of k.
  const auto step = [&](std::size_t index) {
    const double k = least + static_cast<double>(index);
    return (first.trials - k) * (successes - k) / ((k + 1) * (second.trials - successes + k + 1));
  };
  // Chances relative to the likeliest table, so that nothing overflows.
  std::vector<double> chances(static_cast<std::size_t>(most - least) + 1);
  std::size_t mode = 0;
  while (mode + 1 < chances.size() && step(mode) > 1) ++mode;
  chances[mode] = 1;
  for (std::size_t at = mode; at + 1 < chances.size(); ++at)
    chances[at + 1] = chances[at] * step(at);
  for (std::size_t at = mode; at > 0; --at) chances[at - 1] = chances[at] / step(at - 1);

  // Tables that are equally likely may differ by rounding.
  const double seen = chances[static_cast<std::size_t>(first.successes - least)] * (1 + 1e-10);
  double extreme = 0;
  double all = 0;
  for (const double chance : chances) {
    all += chance;
    if (chance <= seen) extreme += chance;
  }
  return extreme / all;
}

}  // namespace voxtally::stats
