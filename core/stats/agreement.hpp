// How well several readers agree on the same cases.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace voxtally::stats {

/// The answers of all readers for one case. An empty answer is a reading that was not made.
using Readings = std::vector<std::string>;

struct Agreement {
  /// The cases that every reader answered, on which the two figures rest.
  std::size_t complete_cases = 0;
  double unanimous_share = 0;
  /// Fleiss (1971). NaN with no complete case, or where only one answer was ever given.
  double fleiss_kappa = 0;
  /// The positions of the cases where the answers differ or one is missing.
  std::vector<std::size_t> disputed{};
};

/// Every case has the same number of readings, at least two.
Agreement reader_agreement(std::span<const Readings> cases);

/// The answer of more than half of the readers, or "".
std::string majority_answer(const Readings& readings);

}  // namespace voxtally::stats
