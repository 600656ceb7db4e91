// Cases on which nearly all models fail, which suggests that the reference is wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "metrics/metric.hpp"

namespace voxtally::stats {

/// Fewer models than this may all fail on a case by chance.
inline constexpr std::size_t kLeastFailingModels = 3;

struct Suspect {
  std::uint32_t row = 0;
  /// The models that score far below their usual, and those that have a value.
  std::size_t failing = 0;
  std::size_t models = 0;
  /// Medians over those models: of their values here, and of their own medians.
  double value = 0;
  double usual = 0;
};

/// The rows on which at least four in five models are far from their usual score. `values` are by
/// model and row, for one class.
std::vector<Suspect> find_suspects(std::span<const std::span<const double>> values,
                                   const Metric& metric);

}  // namespace voxtally::stats
