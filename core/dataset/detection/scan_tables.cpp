// Detection from tables with a row a scan: lesion counts against predicted volumes and
// probabilities, in the columns that BenchX's authors use.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/detection/detection_files.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/utf8.hpp"
#include "tasks/detection/outcomes.hpp"

namespace voxtally::detection {
namespace {

// Columns that differ only in their organ, and what their cells may hold.
struct ColumnFamily {
  std::string_view before;
  std::string_view after;
  double highest;
  bool whole;
  const char* expected;
  double lowest = 0;

  [[nodiscard]] std::string of(std::string_view organ) const {
    return formatted("{}{}{}", before, organ, after);
  }
};

constexpr double kUnbounded = std::numeric_limits<double>::max();
constexpr ColumnFamily kCount{"number of ", " lesion instances", kUnbounded, true,
                              "a whole number of lesions, 0 for none"};
constexpr ColumnFamily kPredictedVolume{"", " tumor volume predicted", kUnbounded, false,
                                        "a volume in mm³, 0 for none"};
constexpr ColumnFamily kProbability{"", " tumor maximum probability", 1, false,
                                    "a probability from 0 to 1, not a percentage or a logit"};

// Only AUC reads this column, and only its order. The bounds leave room for the worst answer.
constexpr ColumnFamily kScore{kProbability.before, kProbability.after, kUnbounded / 2, false,
                              "a number",          -kUnbounded / 2};

// The organs that have a column of this family, in the table's order.
std::vector<ClassSpec> organs_in(const CsvTable& table, const ColumnFamily& family) {
  std::vector<ClassSpec> organs;
  for (const std::string& column : table.header()) {
    const std::size_t affixes = family.before.size() + family.after.size();
    if (column.size() <= affixes) continue;
    const std::string organ =
        to_lower(column.substr(family.before.size(), column.size() - affixes));
    const auto found = table.find(family.of(organ));
    if (found && table.header()[*found] == column) organs.push_back({.name = organ});
  }
  return organs;
}

struct ScanTable {
  ScanTable(const Source& source, CaseIndex& side) : table(only_table(source)) {
    const std::size_t ids = table.find("BDMAP ID").value_or(table.id_column());
    Diagnostics problems;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
      const std::string_view id = table.cell(row, ids);
      if (id.empty() || !rows.try_emplace(std::string(id), row).second) {
        problems.add(
            table.at_row(row, {.code = id.empty() ? "missing-id" : "repeated-case",
                               .message = id.empty() ? "The row has no case id."
                                                     : formatted("Case {} has an earlier row.", id),
                               .remedy = "Give each scan one row, with its id."}));
      }
    }
    if (rows.empty()) {
      problems.add({.code = "no-cases",
                    .file = table.file_name(),
                    .message = "The table has no rows.",
                    .remedy = "Give each scan one row, with its id."});
    }
    problems.throw_if_errors();
    side.name = source.name;
    side.inputs = {{"table", only_table(source)}};
    for (const auto& [id, row] : rows) side.case_ids.push_back(id);
  }

  [[nodiscard]] std::optional<std::size_t> find(const ColumnFamily& family,
                                                const ClassSpec& organ) const {
    auto column = table.find(family.of(organ.name));
    for (const std::string& alias : organ.aliases) {
      if (!column) column = table.find(family.of(alias));
    }
    return column;
  }

  [[nodiscard]] bool has_any(const ColumnFamily& family, std::span<const ClassSpec> organs) const {
    return std::ranges::any_of(organs, [&](const auto& organ) { return !!find(family, organ); });
  }

  // One column an organ.
  [[nodiscard]] std::vector<std::size_t> require(const ColumnFamily& family,
                                                 std::span<const ClassSpec> organs,
                                                 Diagnostics& problems) const {
    std::vector<std::size_t> columns;
    for (const ClassSpec& organ : organs) {
      const auto column = find(family, organ);
      problems.attempt(
          [&] { columns.push_back(column ? *column : table.require(family.of(organ.name))); });
    }
    return columns;
  }

  [[nodiscard]] std::vector<double> read(const std::string& id, const ColumnFamily& family,
                                         std::span<const std::size_t> columns,
                                         std::vector<Problem>& problems) const {
    const std::size_t row = rows.at(id);
    std::vector<double> values;
    for (const std::size_t column : columns) {
      const double value = values.emplace_back(table.number(row, column).value_or(-kUnbounded));
      if (value >= family.lowest && value <= family.highest &&
          (!family.whole || value == std::floor(value))) {
        continue;
      }
      problems.push_back(
          table.at_row(row, {.code = "bad-value",
                             .message = formatted("{} is {}.", table.header()[column],
                                                  excerpt(table.cell(row, column))),
                             .remedy = formatted("Give {}.", family.expected)}));
    }
    return values;
  }

  CsvTable table;
  std::map<std::string, std::size_t> rows;
};

// Either family of columns may be absent, unless a listed metric reads it.
class PredictedScans : public CaseIndex {
 public:
  PredictedScans(const Source& source, const ResolvedTask& task, std::vector<ClassSpec> organs)
      : scans_(source, *this), spec_(task), organs_(std::move(organs)) {
    if (organs_.empty()) organs_ = organs_in(scans_.table, kPredictedVolume);
    if (organs_.empty()) organs_ = organs_in(scans_.table, kProbability);
    if (organs_.empty()) organs_ = {{.name = "<organ>"}};
    const bool unlisted = task.metrics.empty();
    const bool ranks = unlisted ? scans_.has_any(kProbability, organs_) : task.needs(kScanRanks);
    const bool calls =
        unlisted ? !ranks || scans_.has_any(kPredictedVolume, organs_) : task.needs(kScanCalls);
    Diagnostics problems;
    if (calls) volumes_ = scans_.require(kPredictedVolume, organs_, problems);
    if (ranks) probabilities_ = scans_.require(kProbability, organs_, problems);
    problems.throw_if_errors();
    // One value alone outside 0 to 1 is more likely a slip, or a mark of failure, than a scale.
    std::set<double> outliers;
    for (const std::size_t column : probabilities_) {
      for (std::size_t row = 0; row < scans_.table.row_count() && outliers.size() < 2; ++row) {
        const double value = scans_.table.number(row, column).value_or(0);
        if (value < 0 || value > 1) outliers.insert(value);
      }
    }
    any_scale_ = outliers.size() > 1 && task.missing != MissingPolicy::kEmpty;
  }

  // One an organ.
  [[nodiscard]] std::vector<ScanAnswer> read(const std::string& id) const {
    std::vector<Problem> problems;
    const std::vector<double> volumes = scans_.read(id, kPredictedVolume, volumes_, problems);
    const std::vector<double> confidences =
        scans_.read(id, any_scale_ ? kScore : kProbability, probabilities_, problems);
    if (!problems.empty()) throw Error(problems);
    std::vector<ScanAnswer> answers(organs_.size());
    for (std::size_t organ = 0; organ < organs_.size(); ++organ) {
      ScanAnswer& answer = answers[organ];
      if (!volumes.empty())
        answer.positive = is_positive(spec_, organs_[organ].name, volumes[organ]);
      if (!confidences.empty()) answer.confidence = confidences[organ];
    }
    return answers;
  }

  [[nodiscard]] bool has_volumes() const { return !volumes_.empty(); }
  [[nodiscard]] bool has_scores() const { return !probabilities_.empty(); }

 private:
  ScanTable scans_;
  const TaskSpec& spec_;
  std::vector<ClassSpec> organs_;
  std::vector<std::size_t> volumes_;
  std::vector<std::size_t> probabilities_;
  bool any_scale_ = false;
};

struct CountedScan {
  std::string id;
  // One an organ.
  std::vector<double> lesions;
};

class TableReference : public TypedReference<PredictedScans, CountedScan> {
 public:
  TableReference(const Source& source, const ReadContext& context)
      : TypedReference(context), scans_(source, *this), organs_(task.classes) {
    if (organs_.empty()) organs_ = organs_in(scans_.table, kCount);
    if (organs_.empty()) organs_ = {{.name = "<organ>"}};
    Diagnostics problems;
    columns_ = scans_.require(kCount, organs_, problems);
    problems.throw_if_errors();
    task.settle_classes(TaskSpec{.classes = organs_}.class_names());
  }

  // Else the missing scans alone would make up a metric that the run has no column for.
  void meet(const Source& first_run) override {
    if (task.missing == MissingPolicy::kError) return;
    const PredictedScans run(first_run, task, organs_);
    has_volumes_ = run.has_volumes();
    has_scores_ = run.has_scores();
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return std::make_unique<PredictedScans>(source, task, organs_);
  }

 private:
  [[nodiscard]] CountedScan decode(const std::string& id) const override {
    std::vector<Problem> problems;
    CountedScan scan{id, scans_.read(id, kCount, columns_, problems)};
    if (!problems.empty()) throw Error(problems);
    return scan;
  }

  [[nodiscard]] CaseRow score(const CountedScan& scan,
                              const PredictedScans& prediction) const override {
    const std::vector<ScanAnswer> answers = prediction.read(scan.id);
    CaseRow row;
    for (std::size_t organ = 0; organ < organs_.size(); ++organ) {
      add_scan(row, organs_[organ].name, scan.lesions[organ] > 0, answers[organ]);
    }
    return row;
  }

  [[nodiscard]] CaseRow score_missing(const CountedScan& scan) const override {
    const bool as_empty = task.missing == MissingPolicy::kEmpty;
    CaseRow row;
    for (std::size_t organ = 0; organ < organs_.size(); ++organ) {
      const bool ill = scan.lesions[organ] > 0;
      ScanAnswer answer = as_empty ? ScanAnswer{false, 0} : worst_answer(ill);
      if (!has_volumes_) answer.positive.reset();
      if (!has_scores_) answer.confidence.reset();
      add_scan(row, organs_[organ].name, ill, answer);
    }
    return row;
  }

  ScanTable scans_;
  std::vector<ClassSpec> organs_;
  std::vector<std::size_t> columns_;
  bool has_volumes_ = true;
  bool has_scores_ = true;
};

void refuse_lesion_metrics(const Source& source, const ResolvedTask& task) {
  if (task.listed_for(kLesions) == nullptr) return;
  fail({.code = "needs-volumes",
        .file = source.name,
        .message = "The task's metrics match lesions, which a table of scans cannot do.",
        .remedy = "Give volumes, or keep to sensitivity, specificity, f1 and auc."});
}

}  // namespace

bool counts_lesions(const Source& source) {
  bool found = false;
  Diagnostics().attempt([&] {
    found = !has_images(source) && !organs_in(CsvTable(only_table(source)), kCount).empty();
  });
  return found;
}

std::unique_ptr<Reference> open_scan_table(const Source& source, const ReadContext& context) {
  refuse_lesion_metrics(source, context.task);
  return std::make_unique<TableReference>(source, context);
}

std::vector<std::string> check_scan_table(const Source& source, const ReadContext& context) {
  refuse_lesion_metrics(source, context.task);
  const PredictedScans answers(source, context.task, context.task.classes);
  for (const std::string& id : answers.case_ids) {
    context.diagnostics.attempt([&] { (void)answers.read(id); });
  }
  return answers.case_ids;
}

std::string scan_table_example(const TaskSpec& spec, std::span<const std::string> case_ids) {
  std::vector<std::string> organs = spec.class_names();
  if (organs.empty()) organs = {"<organ>"};
  std::string example = "case_id";
  std::string cells;
  for (const std::string& organ : organs) {
    example +=
        formatted(",{},{}", csv_text(kPredictedVolume.of(organ)), csv_text(kProbability.of(organ)));
    cells += ",412,0.93";
  }
  example += '\n';
  for (const std::string& id : case_ids) example += formatted("{}{}\n", csv_text(id), cells);
  return example;
}

}  // namespace voxtally::detection
