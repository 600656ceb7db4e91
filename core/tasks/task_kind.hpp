// What a kind of task provides: its options, its metrics, and how two sources become rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/thread_pool.hpp"
#include "io/files/source.hpp"
#include "metrics/case_table.hpp"
#include "metrics/curves.hpp"
#include "metrics/metric.hpp"
#include "tasks/case_view.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// Everything in it outlives the readers that are given it.
struct TaskContext {
  const TaskSpec& spec;
  ThreadPool& pool;
  Diagnostics& diagnostics;
  /// Whether to look for the usual mistakes behind a low score. Never on private labels.
  bool hints = false;
};

/// Ends the key of the file that holds a detached header's voxels.
inline constexpr std::string_view kVoxelsSuffix = " (voxels)";

/// A file that was read, under a name that wrapping folders and extensions do not change.
struct Input {
  /// A case id, "case/class", or "table".
  std::string key{};
  File file{};
  /// For a table whose cases are not in the usual column of ids.
  std::optional<std::size_t> id_column{};
};

/// One side's files, indexed by case. Kinds derive from it to keep what they have parsed.
struct CaseIndex {
  virtual ~CaseIndex() = default;

  std::string name{};
  /// Ascending, without repeats.
  std::vector<std::string> case_ids{};
  /// Ordered by key.
  std::vector<Input> inputs{};
};

/// One reference case, decoded once and then compared with every model's prediction.
class ReferenceCase {
 public:
  virtual ~ReferenceCase() = default;

  /// `prediction` has this case. Throws an Error where it cannot be read or does not fit.
  [[nodiscard]] virtual CaseRow score(const CaseIndex& prediction) const = 0;
  /// The row of a missing prediction, under the policy `kWorst` or `kEmpty`.
  [[nodiscard]] virtual CaseRow score_missing(MissingPolicy policy) const = 0;
  /// What the case viewer draws. Kinds with nothing to draw return an empty view.
  [[nodiscard]] virtual CaseView view(const CaseIndex& /*prediction*/) const { return {}; }
};

/// A task's references. Its methods are called from several threads at once.
struct Reference : CaseIndex {
  /// Indexes one run's files. Throws an Error with all that is wrong short of decoding cases.
  [[nodiscard]] virtual std::unique_ptr<CaseIndex> open_prediction(const Source& source) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ReferenceCase> load(const std::string& case_id) const = 0;
  /// Adds hints that need a whole run, such as swapped columns. Called only where hints are on.
  virtual void diagnose(const CaseIndex& /*prediction*/, const CaseTable& /*table*/) const {}

  /// The classes in the order of results, as far as they are known before any case is decoded.
  std::vector<std::string> classes{};
  /// Where frames are pooled into cases: for each case, the frames' ids, under which metadata may
  /// know it. Otherwise empty.
  std::vector<std::vector<std::string>> frames{};
};

/// How surely two sources are of a kind.
enum class Fit : std::uint8_t { kNo, kPossible, kLikely };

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

struct TaskKind {
  std::string id{};
  std::string title{};
  /// Those that matter most come first: the terminal always shows three.
  std::vector<OptionSpec> options{};
  /// Every metric of the kind under these options.
  std::vector<Metric> (*metrics)(const TaskSpec& spec) = nullptr;
  /// The ids to report where the task lists none, given what the files turned out to hold.
  std::vector<std::string> (*usual_metrics)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  Fit (*fits)(const Source& reference, const Source& prediction) = nullptr;
  /// Throws an Error with all that is wrong short of decoding cases.
  std::unique_ptr<Reference> (*open)(const Source& reference, const TaskContext& context) = nullptr;
  /// Validates one run with no labels at hand and returns the ids that it holds, ascending.
  /// Problems go to the context's diagnostics.
  std::vector<std::string> (*check)(const Source& prediction, const TaskContext& context) = nullptr;
  /// An example of the files that a participant sends for these cases, as text.
  std::string (*layout)(const TaskSpec& spec, std::span<const std::string> case_ids) = nullptr;
  /// Optional.
  Figures (*figures)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  /// Optional. Depends on the references alone, so that all models have the same strata.
  std::vector<Stratum> (*strata)(const TaskSpec& spec, const CaseTable& table) = nullptr;
  /// Optional. For each case, whether its reference has the class, whatever was predicted.
  std::vector<bool> (*positives)(const CaseTable& table, const std::string& class_name) = nullptr;
  /// Whether scores also rest on the cases that lack a class, as specificity does.
  bool scores_negatives = false;
  /// Whether each of a prediction's tables is a case. Otherwise each is a run.
  bool tables_are_cases = false;
};

}  // namespace voxtally
