// Keeping the chance of any false alarm in a family of tests at 5%.
#pragma once

#include <span>
#include <vector>

namespace voxtally::stats {

inline constexpr double kAlpha = 0.05;

/// Holm's adjusted p-values. NaN is no test: it stays NaN and does not enlarge the family.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace voxtally::stats
