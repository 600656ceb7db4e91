#include "stats/rank_tests.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "stats/distributions.hpp"

namespace voxtally::stats {
namespace {

// Calls `visit(first, past, mid_rank)` for each run of equal keys among `size` sorted items.
template <class KeyAt, class Visit>
void for_each_tie(std::size_t size, const KeyAt& key_at, const Visit& visit) {
  for (std::size_t first = 0, past = 0; first < size; first = past) {
    while (past < size && key_at(past) == key_at(first)) ++past;
    visit(first, past, static_cast<double>(first + past + 1) / 2);
  }
}

// Counts the ways to sign the ranks by their positive sum. Doubled, mid-ranks are whole numbers.
PairedTest exact_signed_rank(std::span<const std::size_t> doubled_ranks, std::size_t observed) {
  std::vector<double> shares{1};
  for (const std::size_t rank : doubled_ranks) {
    shares.resize(shares.size() + rank);
    for (std::size_t sum = shares.size(); sum-- > 0;) {
      shares[sum] = (shares[sum] + (sum >= rank ? shares[sum - rank] : 0)) / 2;
    }
  }
  const auto at = shares.begin() + static_cast<std::ptrdiff_t>(observed);
  return {std::accumulate(at, shares.end(), 0.0), std::accumulate(shares.begin(), at + 1, 0.0)};
}

// P(U <= most) with no ties. The counts are the coefficients of a Gaussian binomial.
double exact_mann_whitney(std::size_t few, std::size_t many, std::size_t most) {
  std::vector<double> counts(most + 1);
  counts[0] = 1;
  double orders = 1;
  for (std::size_t step = 1; step <= few; ++step) {
    for (std::size_t u = most; u >= many + step; --u) counts[u] -= counts[u - many - step];
    for (std::size_t u = step; u <= most; ++u) counts[u] += counts[u - step];
    orders *= static_cast<double>(many + step) / static_cast<double>(step);
  }
  return std::accumulate(counts.begin(), counts.end(), 0.0) / orders;
}

}  // namespace

PairedTest wilcoxon(std::span<const double> differences) {
  if (differences.empty()) return {};
  // With the sign in the lowest bit, integers sort as the magnitudes do.
  std::vector<std::uint64_t> keys;
  keys.reserve(differences.size());
  for (const double difference : differences) {
    if (difference != 0) keys.push_back(std::rotl(std::bit_cast<std::uint64_t>(difference), 1));
  }
  if (keys.empty()) return {1, 1, differences.size()};
  std::ranges::sort(keys);

  const bool few = differences.size() <= 50;
  bool tied = keys.size() < differences.size();
  double positive = 0;
  double total = 0;
  double squares = 0;
  std::vector<std::size_t> doubled_ranks;
  const auto magnitude = [&](std::size_t index) { return keys[index] >> 1; };
  for_each_tie(keys.size(), magnitude, [&](std::size_t first, std::size_t past, double rank) {
    tied = tied || past - first > 1;
    for (std::size_t index = first; index < past; ++index) {
      positive += keys[index] % 2 == 0 ? rank : 0;
      total += rank;
      squares += rank * rank;
      if (few) doubled_ranks.push_back(first + past + 1);
    }
  });

  PairedTest test;
  if (few && (!tied || differences.size() <= 13)) {
    test = exact_signed_rank(doubled_ranks, static_cast<std::size_t>(2 * positive));
  } else {
    const double z = (2 * positive - total) / std::sqrt(squares);
    test = {normal_tail(z), normal_tail(-z)};
  }
  test.pairs = differences.size();
  return test;
}

MidRanks::MidRanks(std::span<const double> values) : ranks(values.size(), kUndefined) {
  std::vector<std::pair<double, std::size_t>> sorted;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (!std::isnan(values[index])) sorted.emplace_back(values[index], index);
  }
  std::ranges::sort(sorted);
  count = sorted.size();
  const auto value_at = [&](std::size_t index) { return sorted[index].first; };
  for_each_tie(count, value_at, [&](std::size_t first, std::size_t past, double rank) {
    const auto size = static_cast<double>(past - first);
    ties += size * size * size - size;
    for (std::size_t index = first; index < past; ++index) ranks[sorted[index].second] = rank;
  });
}

double mann_whitney(const MidRanks& pooled, std::span<const std::uint32_t> members) {
  double inside = 0;
  double rank_sum = 0;
  for (const std::uint32_t member : members) {
    if (std::isnan(pooled.ranks[member])) continue;
    inside += 1;
    rank_sum += pooled.ranks[member];
  }
  const auto all = static_cast<double>(pooled.count);
  const double outside = all - inside;
  if (inside == 0 || outside == 0) return kUndefined;
  const double u = rank_sum - inside * (inside + 1) / 2;
  const double lesser = std::min(u, inside * outside - u);
  if (pooled.ties == 0 && std::min(inside, outside) <= 8) {
    const double tail = exact_mann_whitney(static_cast<std::size_t>(std::min(inside, outside)),
                                           static_cast<std::size_t>(std::max(inside, outside)),
                                           static_cast<std::size_t>(lesser));
    return std::min(2 * tail, 1.0);
  }
  const double variance = inside * outside / 12 * (all + 1 - pooled.ties / (all * (all - 1)));
  if (variance <= 0) return 1;
  return std::min(2 * normal_tail((inside * outside / 2 - lesser - 0.5) / std::sqrt(variance)),
                  1.0);
}

double mann_whitney(std::span<const double> first, std::span<const double> second) {
  std::vector<double> values(first.begin(), first.end());
  values.insert(values.end(), second.begin(), second.end());
  std::vector<std::uint32_t> members(first.size());
  std::iota(members.begin(), members.end(), 0);
  return mann_whitney(MidRanks(values), members);
}

double kruskal_wallis(std::span<const std::vector<double>> groups) {
  std::vector<double> values;
  for (const auto& group : groups) values.insert(values.end(), group.begin(), group.end());
  const MidRanks pooled(values);
  const auto all = static_cast<double>(pooled.count);
  const double variance = (all * all * all - all - pooled.ties) / (12 * (all - 1));
  if (groups.size() < 2 || !(variance > 0)) return kUndefined;
  double between = 0;
  std::size_t next = 0;
  for (const auto& group : groups) {
    double excess = 0;
    for (std::size_t left = group.size(); left > 0; --left) {
      excess += pooled.ranks[next++] - (all + 1) / 2;
    }
    between += excess * excess / static_cast<double>(group.size());
  }
  return chi_square_tail(between / variance, static_cast<int>(groups.size()) - 1);
}

}  // namespace voxtally::stats
