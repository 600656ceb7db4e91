// The optimal one-to-one assignment of predicted items to reference items.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace voxtally {

/// A pair that may be matched. Items are numbered from 0 on each side.
struct Candidate {
  std::size_t reference = 0;
  std::size_t prediction = 0;
  /// Positive and finite.
  double gain = 0;
};

/// The (reference, prediction) pairs, in ascending order, that use no item twice and have the
/// largest total gain. A reference that gains alike from several free predictions takes the one
/// with the lowest number. The order of `candidates` does not matter; no pair may occur twice.
std::vector<std::pair<std::size_t, std::size_t>> best_matching(
    std::span<const Candidate> candidates);

}  // namespace voxtally
