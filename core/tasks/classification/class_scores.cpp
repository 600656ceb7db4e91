#include "tasks/classification/class_scores.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/portable_math.hpp"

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

/// With an empty `predicted`, every wrong class counts as predicted.
void add_decisions(CaseRow& row, std::string_view label, std::span<const std::string> classes,
                   std::string_view predicted) {
  for (const std::string& name : classes) {
    add_confusion(row, name, name == label, predicted.empty() ? name != label : name == predicted);
  }
  add_outcome(row, label, "recall", predicted == label);
}

}  // namespace

std::size_t most_probable(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

ClassScorer::ClassScorer(const ResolvedTask& task, std::span<const std::string> findings,
                         std::span<const std::string> labels)
    : task_(task),
      findings_(findings),
      labels_(labels),
      clip_(task.options.number("clip")),
      calibration_bins_(std::floor(task.options.number("calibration_bins"))),
      ranks_only_(!task.needs(kDecisions)) {
  for (const std::string& name : findings) thresholds_.push_back(task.threshold(name));
}

void ClassScorer::add_losses(CaseRow& row, std::string_view name, double of_truth,
                             double squared_error) const {
  if (ranks_only_) return;
  const double clipped = std::clamp(of_truth, clip_, 1 - clip_);
  if (clipped != of_truth && task_.needs(kClipping)) row.tally("clipped_probability");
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

void ClassScorer::add_findings(CaseRow& row, const Diagnosis& reference,
                               std::span<const double> probabilities, std::optional<bool> call,
                               bool worst) const {
  const auto ignored = static_cast<std::size_t>(std::ranges::count(reference.present, kNotKnown));
  if (ignored > 0) row.tally(kIgnoredLabel, ignored);
  if (ignored == probabilities.size()) return;
  bool all_right = true;
  for (std::size_t index = 0; index < probabilities.size(); ++index) {
    if (reference.present[index] == kNotKnown) continue;
    const std::string& name = findings_[index];
    const bool present = reference.present[index] != 0;
    const double probability = probabilities[index];
    const bool decision = worst ? !present : call.value_or(probability >= thresholds_[index]);
    all_right &= decision == present;
    row.add(name, "ranked",
            {worst ? worst_rank(present) : probability, bit(present), bit(!present)});
    if (!ranks_only_) add_confusion(row, name, present, decision);
    const double error = probability - bit(present);
    add_losses(row, name, present ? probability : 1 - probability, error * error);
    add_calibration(row, name, probability, present, worst);
  }
  if (!ranks_only_) add_outcome(row, kAllClasses, "all_right", all_right);

  if (std::ranges::count(findings_, reference.primary) > 0) {
    add_outcome(row, kAllClasses, "top1",
                !worst && findings_[most_probable(probabilities)] == reference.primary);
  }
}

void ClassScorer::add_exclusive(CaseRow& row, std::string_view label,
                                std::span<const std::string> classes,
                                std::span<const double> probabilities, bool worst) const {
  const std::size_t truth = std::ranges::find(classes, label) - classes.begin();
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

CaseRow ClassScorer::score(const Diagnosis& reference, const ClassPrediction& prediction) const {
  const std::span<const std::string> classes = prediction.classes;
  const std::span<const double> probabilities = prediction.probabilities;
  const std::string_view label = reference.label;
  CaseRow row;
  if (prediction.multilabel) add_findings(row, reference, probabilities, prediction.call, false);
  if (label.empty() || (prediction.label.empty() && !task_.of_benchmark)) return row;

  const std::string_view predicted =
      prediction.label.empty() ? classes[most_probable(probabilities)] : prediction.label;
  add_outcome(row, kAllClasses, "label_right", predicted == label);
  if (prediction.multilabel) return row;
  // A benchmark scores all its models on the same classes, whichever columns they send.
  const std::span<const std::string> scored = task_.of_benchmark ? labels_ : classes;
  const auto is_scored = [&](std::string_view name) {
    return scored.size() == classes.size() || std::ranges::count(scored, name) > 0;
  };
  add_decisions(row, label, scored, is_scored(predicted) ? predicted : "");
  if (probabilities.empty()) return row;
  add_exclusive(row, label, classes, summing_to_one(probabilities), false);
  for (std::size_t index = 0; index < probabilities.size(); ++index) {
    const std::string& name = classes[index];
    if (task_.of_benchmark ? !is_scored(name) : index == prediction.implied) continue;
    row.add(name, "ranked", {probabilities[index], bit(name == label), bit(name != label)});
  }
  return row;
}

CaseRow ClassScorer::worst(const Diagnosis& reference, std::size_t implied) const {
  const std::string_view label = reference.label;
  CaseRow row;
  std::vector<double> opposite;
  if (!label.empty()) add_outcome(row, kAllClasses, "label_right", false);
  if (!findings_.empty()) {
    for (const std::uint8_t present : reference.present) opposite.push_back(bit(present == 0));
    add_findings(row, reference, opposite, std::nullopt, true);
    return row;
  }
  for (const std::string& name : labels_) {
    opposite.push_back(bit(name != label));
    if (opposite.size() - 1 == implied) continue;
    row.add(name, "ranked", {worst_rank(name == label), bit(name == label), bit(name != label)});
  }
  add_decisions(row, label, labels_, "");
  add_exclusive(row, label, labels_, opposite, true);
  return row;
}

}  // namespace voxtally
