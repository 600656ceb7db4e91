// Ranks of models, and how they move from draw to draw.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "stats/estimate.hpp"

namespace voxtally::stats {

/// From 1. Values that print alike share the better rank, and an undefined value has rank 0.
std::vector<std::size_t> ranks_of(std::span<const Estimate> statistics, Direction better);

struct RankSpread {
  /// The middle 95% of the draws, widened to hold the observed rank. 0 with no draws.
  std::size_t low = 0;
  std::size_t high = 0;
  /// Models that tie for first in a draw share it.
  double chance_first = kUndefined;
  /// (rank, share of the draws), ascending.
  std::vector<std::pair<std::size_t, double>> shares{};
};

/// A model ranks last in a draw that leaves it undefined. Draws that leave all so are skipped.
std::vector<RankSpread> rank_spreads(std::span<const Estimate> statistics, Direction better);

}  // namespace voxtally::stats
