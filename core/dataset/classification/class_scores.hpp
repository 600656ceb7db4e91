// From the truth and the prediction of one case to its row of the case table.
#pragma once

#include <vector>

#include "dataset/classification/predictions.hpp"

namespace voxtally {

/// What a task asks of every case, worked out once.
class ClassScorer {
 public:
  /// Both outlive the scorer.
  ClassScorer(const Truth& truth, const TaskSpec& spec);

  [[nodiscard]] CaseRow score(std::size_t truth_index, const Predictions& predictions,
                              std::size_t prediction_index) const;
  /// A row that no prediction can fall below.
  [[nodiscard]] CaseRow worst(std::size_t truth_index) const;

 private:
  void add_findings(CaseRow& row, std::size_t truth_index, std::span<const double> probabilities,
                    bool worst) const;
  void add_exclusive(CaseRow& row, const std::string& label, std::span<const std::string> classes,
                     std::span<const double> probabilities, bool worst) const;
  void add_decisions(CaseRow& row, const std::string& label, std::span<const std::string> classes,
                     const std::string* predicted) const;
  void add_losses(CaseRow& row, std::string_view name, double of_truth, double squared_error) const;
  void add_calibration(CaseRow& row, std::string_view name, double confidence, bool outcome,
                       bool worst) const;

  const Truth& truth_;
  const TaskSpec& spec_;
  std::vector<double> thresholds_;
  double clip_;
  double calibration_bins_;
  bool ranks_only_;
};

}  // namespace voxtally
