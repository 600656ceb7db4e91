// What a kind of task provides: its options, its metrics and its figures. Its folder also has the
// functions that turn decoded cases into rows.
#pragma once

#include <string>
#include <vector>

#include "metrics/case_table.hpp"
#include "metrics/curves.hpp"
#include "metrics/metric.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// A metric from 0 to 1 of which more is better, and one from 0 to `highest` of which less is.
Metric gain(std::string id, std::string title, std::string undefined_reason,
            EstimatorFactory estimator, std::vector<Measurement> needs = {});
Metric as_loss(Metric metric, double highest = std::numeric_limits<double>::infinity());

struct Curve {
  /// "roc", "precision_recall", "reliability" or "froc".
  std::string type{};
  std::string class_name{};
  std::string x_label{};
  std::string y_label{};
  Points points{};
};

/// What results draw beside the scores.
struct Figures {
  std::vector<Curve> curves{};
  /// `[reference][predicted]` over the table's classes, or empty.
  std::vector<std::vector<double>> confusion{};
};

/// A subgroup of items within cases, such as small lesions. It has a metric of its own in place of
/// weights, and results list it beside the subgroups of cases.
struct Stratum {
  std::string attribute{};
  std::string value{};
  Metric metric{};
  /// The quantities whose fields add up to a case's items: those of this stratum, and all.
  std::string items{};
  std::string all_items{};
};

/// For the kinds that read volumes.
OptionSpec nifti_form_option();
OptionSpec array_axes_option();

struct TaskKind {
  std::string id{};
  std::string title{};
  /// Those that matter most come first: the terminal always shows three.
  std::vector<OptionSpec> options{};
  /// Every metric of the kind under these options.
  std::vector<Metric> (*metrics)(const TaskSpec& spec) = nullptr;
  /// The ids to report where the task lists none, given what the cases turned out to hold.
  /// Optional, where those are all.
  std::vector<std::string> (*usual_metrics)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  /// Optional. Puts the reported metrics in the unit that the cases were measured in.
  void (*set_units)(const TaskSpec& spec, const CaseTable& table,
                    std::vector<Metric>& metrics) = nullptr;
  /// Optional.
  Figures (*figures)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  /// Optional. Depends on the references alone, so that all models have the same strata.
  std::vector<Stratum> (*strata)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  /// Optional. For each case, whether its reference has the class, whatever was predicted.
  std::vector<bool> (*positives)(const CaseTable& table, const std::string& class_name) = nullptr;
  /// Whether scores also rest on the cases that lack a class, as specificity does.
  bool scores_negatives = false;
};

}  // namespace voxtally
