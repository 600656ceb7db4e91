// The rows of a prediction table, and their pooling into cases.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/classification/class_tables.hpp"
#include "io/tables/utf8.hpp"

namespace voxtally {
namespace {

constexpr double kPercent = 100;

/// What to do about values outside 0 to 1, judged by the whole table.
std::string range_remedy(const CsvTable& table, const PredictionColumns& columns) {
  double lowest = 0;
  double highest = 0;
  for (const std::optional<std::size_t>& column : columns.probabilities) {
    for (std::size_t row = 0; column && row < table.row_count(); ++row) {
      const double value = table.number(row, *column).value_or(0);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
  }
  if (lowest < 0) return "These look like logits. Apply a sigmoid or softmax first.";
  if (highest > 1 && highest <= kPercent) {
    return "If these are percentages, divide them by 100; if logits, apply a sigmoid or softmax.";
  }
  return "Give a probability from 0 to 1.";
}

/// Reads rows, and records what is wrong with them.
class RowReader {
 public:
  RowReader(const CsvTable& table, const PredictionColumns& columns, const TaskSpec& spec)
      : table_(table),
        columns_(columns),
        names_(spec, columns.classes),
        sum_tolerance_(spec.options.number("sum_tolerance")) {}

  /// Appends the row to `into`, unless it has a problem.
  void read(const RowOfId& own, Predictions& into) {
    std::vector<std::size_t> bad_columns;
    values_.clear();
    for (const std::optional<std::size_t>& column : columns_.probabilities) {
      const std::optional<double> value = column ? table_.number(own.row, *column) : 0;
      values_.push_back(std::min(value.value_or(0), 1.0));
      if (!value || *value < 0 || *value > 1 + kProbabilityRoundOff) bad_columns.push_back(*column);
    }
    bool sound = bad_columns.empty();
    if (!sound) reject_values(own, bad_columns);
    if (sound && !columns_.multilabel && !values_.empty()) sound = complete_or_check_sum(own);
    const std::string label =
        columns_.label ? names_.read(table_, own.row, *columns_.label, problems) : "";
    if (!sound || (columns_.label && label.empty())) return;

    into.case_ids.emplace_back(own.id);
    into.probabilities.insert(into.probabilities.end(), values_.begin(), values_.end());
    if (columns_.label) {
      into.labels.push_back(label);
    } else if (!columns_.multilabel) {
      into.labels.push_back(columns_.classes[most_probable(values_)]);
    }
  }

  Diagnostics problems;

 private:
  void reject_values(const RowOfId& own, std::span<const std::size_t> columns) {
    if (range_remedy_.empty()) range_remedy_ = range_remedy(table_, columns_);
    std::vector<std::string> cells;
    for (const std::size_t column : columns) {
      cells.push_back(
          formatted("{} {}", table_.header()[column], excerpt(table_.cell(own.row, column))));
    }
    const bool is_number = table_.number(own.row, columns.front()).has_value();
    problems.add(table_.at_row(
        own.row, {.code = "bad-probability",
                  .message = formatted("Expected numbers from 0 to 1, and case {} has {}.", own.id,
                                       list_some(cells, 3)),
                  .remedy = is_number ? range_remedy_ : "Give a probability."}));
  }

  bool complete_or_check_sum(const RowOfId& own) {
    const double sum = std::accumulate(values_.begin(), values_.end(), 0.0);
    const auto absent = std::ranges::find(columns_.probabilities, std::optional<std::size_t>());
    if (absent != columns_.probabilities.end()) {
      values_[absent - columns_.probabilities.begin()] = 1 - sum;
      return true;
    }
    if (std::abs(sum - 1) <= sum_tolerance_) return true;
    problems.add(table_.at_row(
        own.row,
        {.code = "bad-probability",
         .message = formatted("The probabilities of case {} sum to {}, not to 1 within {}.", own.id,
                              format_real(sum), format_real(sum_tolerance_)),
         .remedy = "A case has one class: apply a softmax, or normalise each row."}));
    return false;
  }

  const CsvTable& table_;
  const PredictionColumns& columns_;
  LabelNames names_;
  double sum_tolerance_;
  std::string range_remedy_;
  std::vector<double> values_;
};

void read_rows(const CsvTable& table, const ReadContext& context, Predictions& into) {
  Diagnostics problems;
  RowReader reader(table, into.columns, context.task);
  for (const RowOfId& own : rows_by_id(table, problems)) reader.read(own, into);
  // Under the worst-score policy an unreadable row is a missing one, unless all are.
  const bool tolerated = context.task.missing == MissingPolicy::kWorst && !into.case_ids.empty();
  for (const Problem& problem : reader.problems.problems()) {
    tolerated ? context.diagnostics.warn(problem) : problems.add(problem);
  }
  problems.throw_if_errors();
}

struct Pooled {
  std::vector<double> sums;
  std::size_t frames = 0;
  std::size_t absent_frames = 0;
};

/// The mean of each sequence's frames. Frames of no sequence stay, to be reported as surplus.
std::map<std::string, Pooled> pool_frames(const Predictions& frames, const Truth& truth) {
  const std::size_t width = frames.columns.probabilities.size();
  std::map<std::string_view, std::size_t> case_of_frame;
  for (std::size_t index = 0; index < truth.frames.size(); ++index) {
    for (const std::string& frame : truth.frames[index]) case_of_frame[frame] = index;
  }
  std::map<std::string, Pooled> cases;
  for (std::size_t index = 0; index < frames.case_ids.size(); ++index) {
    const std::string& id = frames.case_ids[index];
    const auto known = case_of_frame.find(id);
    const bool surplus = known == case_of_frame.end();
    Pooled& pooled = cases[surplus ? "frame " + id : truth.case_ids[known->second]];
    pooled.sums.resize(width);
    std::ranges::transform(pooled.sums, frames.probabilities_of(index), pooled.sums.begin(),
                           std::plus{});
    ++pooled.frames;
    if (!surplus) pooled.absent_frames = truth.frames[known->second].size() - pooled.frames;
  }
  return cases;
}

void pool_into_cases(Predictions& predictions, const Truth& truth) {
  const PredictionColumns& columns = predictions.columns;
  if (columns.probabilities.empty()) {
    fail({.code = "missing-column",
          .file = predictions.name,
          .message = "Frames are pooled by their probabilities, and there are only labels.",
          .remedy = "Add a column prob_<class> for each class."});
  }
  std::map<std::string, Pooled> cases = pool_frames(predictions, truth);
  predictions.case_ids.clear();
  predictions.probabilities.clear();
  predictions.labels.clear();
  for (auto& [id, pooled] : cases) {
    for (double& sum : pooled.sums) {
      sum /= static_cast<double>(pooled.frames);
      predictions.probabilities.push_back(sum);
    }
    predictions.case_ids.push_back(id);
    predictions.absent_frames.push_back(pooled.absent_frames);
    if (!columns.multilabel)
      predictions.labels.push_back(columns.classes[most_probable(pooled.sums)]);
  }
}

void warn_of_new_labels(const Predictions& predictions, const Truth& truth,
                        Diagnostics& diagnostics) {
  const std::vector<std::string> given = distinct_classes(predictions.labels);
  std::vector<std::string> unknown = given;
  std::erase_if(unknown, [&](const std::string& label) {
    return std::ranges::count(truth.label_classes, label) > 0;
  });
  if (unknown.empty() || !predictions.columns.probabilities.empty()) return;
  const Problem problem{
      .code = "unknown-class",
      .file = predictions.name,
      .message = formatted("No reference case has the label {}.", list_some(unknown)),
      .remedy = formatted("Check that the labels are not shifted or spelt otherwise than {}.",
                          list_some(truth.label_classes))};
  if (unknown.size() == given.size() && truth.label_classes.size() > 1) fail(problem);
  diagnostics.warn(problem);
}

}  // namespace

std::unique_ptr<Predictions> read_predictions(const File& file, const Truth& truth,
                                              const ReadContext& context) {
  const CsvTable table(file);
  auto predictions = std::make_unique<Predictions>();
  predictions->set_table(file);
  predictions->columns = find_prediction_columns(table, truth, context);
  read_rows(table, context, *predictions);
  if (!truth.frames.empty()) pool_into_cases(*predictions, truth);
  predictions->absent_frames.resize(predictions->case_ids.size());
  warn_of_new_labels(*predictions, truth, context.diagnostics);
  return predictions;
}

}  // namespace voxtally
