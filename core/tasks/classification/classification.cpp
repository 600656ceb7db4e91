// Classification: binary, multiclass and multilabel, from labels, probabilities or both.

#include <algorithm>

#include "metrics/estimators.hpp"
#include "tasks/classification/class_scores.hpp"
#include "tasks/task_kind.hpp"

namespace voxtally {
namespace {

using namespace std::string_literals;

std::vector<OptionSpec> classification_options() {
  return {
      {"threshold", 0.5, "The least probability at which a finding is called present", {}, 0, 1},
      {"clip", 1e-15, "Log loss keeps probabilities this far from 0 and 1", {}, 1e-300, 0.5},
      {"calibration_bins", 10.0, "The equal bins of the calibration error", {}, 1, 100},
      {"sum_tolerance",
       0.02,
       "How far from 1 the probabilities of exclusive classes may sum",
       {},
       0,
       1},
      {"label_column", ""s, "The column with one class a case; by default label, if there is one"},
      {"primary_column", ""s,
       "The column of primary diagnoses; by default primary, if there is one"},
      {"pool_by", ""s, "The column that pools frames; by default sequence_id, if there is one"},
      {"partial_sequences", false, "Whether a sequence may lack predictions for some frames"},
      {"prediction_column", ""s,
       "The prediction's column to score, or its columns, with * for each class's name"},
      {"positive_class", ""s, "Scores this class of a label column alone, as a finding"},
      {"scores",
       "auto"s,
       "What makes probabilities of the predicted numbers, or ranks where only their order counts",
       {"auto", "sigmoid", "softmax", "percent", "ranks"}},
      {"blank_labels",
       "refuse"s,
       "What a blank or NA in the reference is",
       {"refuse", "zeros", "ignore", "class"}},
      {"uncertain_labels",
       "refuse"s,
       "What a finding of -1 in the reference is",
       {"refuse", "ones", "zeros", "ignore"}},
      {"predicted_labels",
       "auto"s,
       "How the predicted labels are numbered, against the reference's",
       {"auto", "as_given", "one_higher", "one_lower"}},
  };
}

/// Whether every case has the quantity, for some class or other.
bool covers_all_cases(const CaseTable& table, std::string_view quantity) {
  std::size_t records = 0;
  for (const Column& column : table.columns) {
    if (column.quantity != quantity) continue;
    const std::size_t own = column.numbers.size() / column.width;
    records = quantity == "recall" ? records + own : std::max(records, own);
  }
  return records >= table.case_ids.size();
}

/// Findings always have them, though a case lacks those that its reference leaves open.
bool has_ranks(const CaseTable& table) {
  return table.has("all_right") || table.tallies.contains(kIgnoredLabel) ||
         covers_all_cases(table, "ranked");
}

/// `first` where the table has the quantity throughout, and `second` otherwise.
EstimatorFactory either(const std::string& quantity, const EstimatorFactory& first,
                        const EstimatorFactory& second) {
  return [=](const CaseTable& table, std::span<const std::uint32_t> rows) {
    return (covers_all_cases(table, quantity) ? first : second)(table, rows);
  };
}

double balanced_accuracy(std::span<const double> sums) {
  const double positives = sums[kTruePositive] + sums[kFalseNegative];
  const double negatives = sums[kTrueNegative] + sums[kFalsePositive];
  return (sums[kTruePositive] / positives + sums[kTrueNegative] / negatives) / 2;
}

// docs/metrics.md defines each, with its source and its behaviour on empty input and ties.
std::vector<Metric> classification_metrics(const TaskSpec& /*spec*/) {
  const std::string one_outcome = "no case is positive, or none is negative";
  const std::string no_positive = "no case is positive";
  const std::string unseen = "the class is neither present nor predicted";
  const std::string no_case = "there is no case";
  const std::vector losses{kProbabilities, kDecisions};
  return {
      gain("auc", "AUC", one_outcome, auc_of("ranked"), {kProbabilities}),
      gain("ap", "Average precision", no_positive, average_precision_of("ranked"),
           {kProbabilities}),
      as_loss(gain("log_loss", "Log loss", no_case, mean_of("log_loss"),
                   {kProbabilities, kDecisions, kClipping})),
      as_loss(gain("brier", "Brier score", no_case, mean_of("brier"), losses), 2),
      gain("f1", "Macro F1", unseen, from_counts("confusion", f1_score), {kDecisions}),
      gain("micro_f1", "Micro F1", unseen, from_counts("confusion", f1_score, Pooling::kMicro),
           {kDecisions}),
      gain("accuracy", "Accuracy", no_case,
           either("label_right", share_of("label_right", 0, 1), share_of("all_right", 0, 1)),
           {kDecisions}),
      gain("top1", "Top-1 accuracy", "no case has a primary diagnosis", share_of("top1", 0, 1),
           {kDecisions, kPrimaryDiagnosis}),
      gain("sensitivity", "Sensitivity", no_positive,
           share_of("confusion", kTruePositive, kFalseNegative), {kDecisions}),
      gain("specificity", "Specificity", "no case is negative",
           share_of("confusion", kTrueNegative, kFalsePositive), {kDecisions}),
      gain("balanced_accuracy", "Balanced accuracy", one_outcome,
           either("recall", share_of("recall", 0, 1, Pooling::kMacroMean),
                  from_counts("confusion", balanced_accuracy, Pooling::kMacro,
                              RestsOn::kBothOutcomes)),
           {kDecisions}),
      as_loss(gain("ece", "Expected calibration error", no_case,
                   calibration_error_of("calibration"), losses),
              1),
  };
}

std::vector<std::string> usual_classification_metrics(const TaskSpec& spec,
                                                      const CaseTable& table) {
  if (table.tallies.contains(kScoreAsRank)) return {"auc", "ap"};
  std::vector<std::string> ids{"f1",          "micro_f1",    "accuracy",
                               "sensitivity", "specificity", "balanced_accuracy"};
  if (!has_ranks(table)) return ids;
  // Another entry may give exclusive classes as labels alone, so those rank by what all have.
  const bool by_labels = spec.of_benchmark && covers_all_cases(table, "recall");
  ids.insert(by_labels ? ids.end() : ids.begin(), {"auc", "ap", "log_loss", "brier"});
  if (table.find(kAllClasses, "top1") != nullptr) ids.emplace_back("top1");
  ids.emplace_back("ece");
  return ids;
}

std::vector<bool> classification_positives(const CaseTable& table, const std::string& name) {
  return table.find(name, "confusion") != nullptr
             ? table.cases_with(name, "confusion", {kTruePositive, kFalseNegative})
             : table.cases_with(name, "ranked", {1});
}

/// From the cases with exactly one predicted class, which a missing case does not have.
std::vector<std::vector<double>> confusion_matrix(const CaseTable& table) {
  std::vector<const Column*> confusions;
  for (const std::string& name : table.classes) confusions.push_back(table.find(name, "confusion"));
  std::vector matrix(confusions.size(), std::vector<double>(confusions.size()));
  for (std::size_t row = 0; row < table.case_ids.size(); ++row) {
    std::size_t truth = 0;
    std::vector<std::size_t> predicted;
    for (std::size_t index = 0; index < confusions.size(); ++index) {
      if (confusions[index] == nullptr) continue;
      const std::span<const double> cell = confusions[index]->cell(row);
      if (cell[kTruePositive] + cell[kFalseNegative] > 0) truth = index;
      if (cell[kTruePositive] + cell[kFalsePositive] > 0) predicted.push_back(index);
    }
    if (predicted.size() == 1) ++matrix[truth][predicted[0]];
  }
  return matrix;
}

Figures classification_figures(const TaskSpec& spec, const CaseTable& table) {
  Figures figures;
  const bool by_order = table.tallies.contains(kScoreAsRank);
  if (!by_order && covers_all_cases(table, "recall")) figures.confusion = confusion_matrix(table);
  if (!has_ranks(table)) return figures;
  const int bins = static_cast<int>(spec.options.number("calibration_bins"));
  for (const std::string& name : table.classes) {
    const Column* ranked = table.find(name, "ranked");
    if (ranked == nullptr) continue;
    figures.curves.insert(
        figures.curves.end(),
        {{"roc", name, "False positive rate", "Sensitivity", roc_curve(*ranked)},
         {"precision_recall", name, "Recall", "Precision", precision_recall_curve(*ranked)},
         {"reliability", name, "Mean probability", "Share of positives",
          reliability_curve(*ranked, bins)}});
  }
  std::erase_if(figures.curves, [&](const Curve& curve) {
    return curve.points.empty() || (by_order && curve.type == "reliability");
  });
  return figures;
}

}  // namespace

TaskKind classification_kind() {
  return {.id = "classification",
          .title = "Classification",
          .options = classification_options(),
          .metrics = classification_metrics,
          .usual_metrics = usual_classification_metrics,
          .figures = classification_figures,
          .positives = classification_positives,
          .scores_negatives = true};
}

}  // namespace voxtally
