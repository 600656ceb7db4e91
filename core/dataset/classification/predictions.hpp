// One run of a classifier, with its frames pooled into the reference's cases.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dataset/classification/prediction_columns.hpp"

namespace voxtally {

/// Single precision can leave a probability, or a sum of them, this far from 1.
inline constexpr double kProbabilityRoundOff = 1e-6;

struct Predictions : CaseIndex {
  /// One a class, or none for a table of labels alone.
  [[nodiscard]] std::span<const double> probabilities_of(std::size_t case_index) const {
    const std::size_t width = columns.probabilities.size();
    return std::span(probabilities).subspan(case_index * width, width);
  }

  PredictionColumns columns{};
  std::vector<double> probabilities{};
  /// One class a case: the one given, else the most probable. Empty for findings alone.
  std::vector<std::string> labels{};
  /// For each case, how many of its frames have no row.
  std::vector<std::size_t> absent_frames{};
};

/// Throws an Error with all that is wrong with the table.
std::unique_ptr<Predictions> read_predictions(const File& file, const Truth& truth,
                                              const TaskContext& context);

/// The first of the largest values.
std::size_t most_probable(std::span<const double> probabilities);

}  // namespace voxtally
