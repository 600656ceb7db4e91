#include "stats/ranks.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "stats/corrections.hpp"

namespace voxtally::stats {
namespace {

std::vector<std::size_t> rank_values(std::span<const double> values, Direction better) {
  std::vector<std::pair<double, std::size_t>> sorted;
  for (std::size_t model = 0; model < values.size(); ++model) {
    if (std::isnan(values[model])) continue;
    sorted.emplace_back(better == Direction::kHigher ? -values[model] : values[model], model);
  }
  std::ranges::sort(sorted);
  std::vector<std::size_t> ranks(values.size());
  for (std::size_t place = 0, rank = 1; place < sorted.size(); ++place) {
    if (place > 0 && sorted[place].first != sorted[place - 1].first) rank = place + 1;
    ranks[sorted[place].second] = rank;
  }
  return ranks;
}

// `counts[rank]` draws gave that rank.
RankSpread spread_of(std::span<const std::size_t> counts, double draws, std::size_t observed) {
  RankSpread spread{.low = observed, .high = observed};
  double before = 0;
  for (std::size_t rank = 1; rank < counts.size(); ++rank) {
    if (counts[rank] == 0) continue;
    const double through = before + static_cast<double>(counts[rank]);
    if (through > draws * kAlpha / 2 && draws - before > draws * kAlpha / 2) {
      spread.low = std::min(spread.low, rank);
      spread.high = std::max(spread.high, rank);
    }
    spread.shares.emplace_back(rank, (through - before) / draws);
    before = through;
  }
  return spread;
}

}  // namespace

std::vector<std::size_t> ranks_of(std::span<const Estimate> statistics, Direction better) {
  std::vector<double> values;
  for (const Estimate& statistic : statistics) {
    values.push_back(std::isnan(statistic.value) ? kUndefined
                                                 : rounded_for_output(statistic.value));
  }
  return rank_values(values, better);
}

std::vector<RankSpread> rank_spreads(std::span<const Estimate> statistics, Direction better) {
  const std::size_t models = statistics.size();
  std::size_t draw_count = 0;
  for (const Estimate& one : statistics) draw_count = std::max(draw_count, one.draws.size());

  std::vector counts(models, std::vector<std::size_t>(models + 1));
  std::vector<double> firsts(models);
  std::vector<double> values(models);
  double counted_draws = 0;
  for (std::size_t draw = 0; draw < draw_count; ++draw) {
    for (std::size_t model = 0; model < models; ++model) {
      values[model] = statistics[model].draws.empty() ? kUndefined : statistics[model].draws[draw];
    }
    const std::vector<std::size_t> ranks = rank_values(values, better);
    const auto leaders = static_cast<double>(std::ranges::count(ranks, 1U));
    if (leaders == 0) continue;
    counted_draws += 1;
    const std::size_t last = models + 1 - std::ranges::count(ranks, 0U);
    for (std::size_t model = 0; model < models; ++model) {
      ++counts[model][ranks[model] == 0 ? last : ranks[model]];
      if (ranks[model] == 1) firsts[model] += 1 / leaders;
    }
  }

  const std::vector<std::size_t> observed = ranks_of(statistics, better);
  std::vector<RankSpread> spreads(models);
  for (std::size_t model = 0; model < models; ++model) {
    if (observed[model] == 0 || counted_draws == 0) continue;
    spreads[model] = spread_of(counts[model], counted_draws, observed[model]);
    spreads[model].chance_first = firsts[model] / counted_draws;
  }
  return spreads;
}

}  // namespace voxtally::stats
