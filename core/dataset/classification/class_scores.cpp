#include "dataset/classification/class_scores.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/portable_math.hpp"
#include "dataset/classification/label_table.hpp"

namespace voxtally {
namespace {

double bit(bool value) { return value ? 1 : 0; }

// A missing positive is never proposed. At probability 0 it would share the precision of the last
// group of ties, which can raise average precision.
double worst_rank(bool present) { return present ? -std::numeric_limits<double>::infinity() : 1; }

// Else probabilities that sum to a little over 1 would earn a lower log loss.
std::vector<double> summing_to_one(std::span<const double> probabilities) {
  std::vector<double> scaled(probabilities.begin(), probabilities.end());
  const double sum = std::accumulate(scaled.begin(), scaled.end(), 0.0);
  if (sum == 0 || std::abs(sum - 1) <= kProbabilityRoundOff) return scaled;
  for (double& probability : scaled) probability /= sum;
  return scaled;
}

void add_confusion(CaseRow& row, std::string_view name, bool truth, bool decision) {
  row.add(name, "confusion",
          {bit(truth && decision), bit(!truth && decision), bit(truth && !decision),
           bit(!truth && !decision)});
}

void add_outcome(CaseRow& row, std::string_view name, std::string_view quantity, bool right) {
  row.add(name, quantity, {bit(right), bit(!right)});
}

}  // namespace

ClassScorer::ClassScorer(const Truth& truth, const TaskSpec& spec)
    : truth_(truth),
      spec_(spec),
      clip_(spec.options.number("clip")),
      calibration_bins_(std::floor(spec.options.number("calibration_bins"))),
      ranks_only_(spec.wants_only({"auc", "ap"})) {
  const double usual = spec.options.number("threshold");
  for (const std::string& name : truth.findings) {
    const ClassSpec* own = spec.find_class(name);
    thresholds_.push_back(own != nullptr ? own->threshold.value_or(usual) : usual);
  }
}

void ClassScorer::add_losses(CaseRow& row, std::string_view name, double of_truth,
                             double squared_error) const {
  if (ranks_only_) return;
  const double clipped = std::clamp(of_truth, clip_, 1 - clip_);
  if (clipped != of_truth && spec_.wants("log_loss")) row.tally("clipped_probability");
  row.add(name, "log_loss", {-portable_log(clipped)});
  row.add(name, "brier", {squared_error});
}

// A missing case has a bin to itself, where its error cannot cancel another's.
void ClassScorer::add_calibration(CaseRow& row, std::string_view name, double confidence,
                                  bool outcome, bool worst) const {
  if (ranks_only_) return;
  const double bin = std::min(std::floor(confidence * calibration_bins_), calibration_bins_ - 1);
  row.add(name, "calibration",
          {worst ? calibration_bins_ : bin, worst ? 1 : confidence - bit(outcome)});
}

void ClassScorer::add_findings(CaseRow& row, std::size_t truth_index,
                               std::span<const double> probabilities, bool worst) const {
  bool all_right = true;
  for (std::size_t index = 0; index < probabilities.size(); ++index) {
    const std::string& name = truth_.findings[index];
    const bool present = truth_.present[truth_index * probabilities.size() + index] != 0;
    const double probability = probabilities[index];
    const bool decision = worst ? !present : probability >= thresholds_[index];
    all_right &= decision == present;
    row.add(name, "ranked",
            {worst ? worst_rank(present) : probability, bit(present), bit(!present)});
    if (!ranks_only_) add_confusion(row, name, present, decision);
    const double error = probability - bit(present);
    add_losses(row, name, present ? probability : 1 - probability, error * error);
    add_calibration(row, name, probability, present, worst);
  }
  if (!ranks_only_) add_outcome(row, kAllClasses, "all_right", all_right);

  const std::vector<std::string>& primary = truth_.primary.empty() ? truth_.labels : truth_.primary;
  if (!primary.empty() && std::ranges::count(truth_.findings, primary[truth_index]) > 0) {
    add_outcome(row, kAllClasses, "top1",
                !worst && truth_.findings[most_probable(probabilities)] == primary[truth_index]);
  }
}

void ClassScorer::add_exclusive(CaseRow& row, const std::string& label,
                                std::span<const std::string> classes,
                                std::span<const double> probabilities, bool worst) const {
  const std::size_t truth = position_of(classes, label);
  double squared_error = 0;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    const double error = probabilities[index] - bit(index == truth);
    squared_error += error * error;
  }
  // As in scikit-learn, two classes count their one error once.
  squared_error = worst ? 2 : std::min(squared_error, 2.0);
  add_losses(row, kAllClasses, probabilities[truth], squared_error / (classes.size() == 2 ? 2 : 1));
  const std::size_t top = most_probable(probabilities);
  add_calibration(row, kAllClasses, probabilities[top], top == truth, worst);
  add_outcome(row, kAllClasses, "top1", !worst && top == truth);
}

/// With no `predicted` class, every wrong class counts as predicted.
void ClassScorer::add_decisions(CaseRow& row, const std::string& label,
                                std::span<const std::string> classes,
                                const std::string* predicted) const {
  for (const std::string& name : classes) {
    add_confusion(row, name, name == label,
                  predicted != nullptr ? name == *predicted : name != label);
  }
  add_outcome(row, label, "recall", predicted != nullptr && *predicted == label);
}

CaseRow ClassScorer::score(std::size_t truth_index, const Predictions& predictions,
                           std::size_t prediction_index) const {
  const PredictionColumns& columns = predictions.columns;
  const std::span<const double> probabilities = predictions.probabilities_of(prediction_index);
  CaseRow row;
  if (columns.multilabel) add_findings(row, truth_index, probabilities, false);
  const bool has_label = !predictions.labels.empty();
  if (truth_.labels.empty() || !(has_label || spec_.of_benchmark)) return row;

  const std::string& label = truth_.labels[truth_index];
  const std::string& predicted = has_label ? predictions.labels[prediction_index]
                                           : columns.classes[most_probable(probabilities)];
  add_outcome(row, kAllClasses, "label_right", predicted == label);
  if (columns.multilabel) return row;
  // A benchmark scores all its models on the same classes, whichever columns they send.
  const std::vector<std::string>& scored =
      spec_.of_benchmark ? truth_.label_classes : columns.classes;
  const auto is_scored = [&](const std::string& name) {
    return scored.size() == columns.classes.size() || std::ranges::count(scored, name) > 0;
  };
  add_decisions(row, label, scored, is_scored(predicted) ? &predicted : nullptr);
  if (probabilities.empty()) return row;
  add_exclusive(row, label, columns.classes, summing_to_one(probabilities), false);
  for (std::size_t index = 0; index < probabilities.size(); ++index) {
    const std::string& name = columns.classes[index];
    if (spec_.of_benchmark ? !is_scored(name) : !columns.probabilities[index]) continue;
    row.add(name, "ranked", {probabilities[index], bit(name == label), bit(name != label)});
  }
  return row;
}

CaseRow ClassScorer::worst(std::size_t truth_index) const {
  CaseRow row;
  std::vector<double> opposite;
  if (!truth_.labels.empty()) add_outcome(row, kAllClasses, "label_right", false);
  if (const std::size_t count = truth_.findings.size(); count > 0) {
    for (std::size_t index = 0; index < count; ++index) {
      opposite.push_back(1 - truth_.present[truth_index * count + index]);
    }
    add_findings(row, truth_index, opposite, true);
    return row;
  }
  const std::string& label = truth_.labels[truth_index];
  for (const std::string& name : truth_.label_classes) {
    opposite.push_back(bit(name != label));
    row.add(name, "ranked", {worst_rank(name == label), bit(name == label), bit(name != label)});
  }
  add_decisions(row, label, truth_.label_classes, nullptr);
  add_exclusive(row, label, truth_.label_classes, opposite, true);
  return row;
}

}  // namespace voxtally
