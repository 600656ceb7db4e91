#include "dataset/detection/scan_tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/case_files.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/utf8.hpp"
#include "tasks/detection/outcomes.hpp"

namespace voxtally::detection {
namespace {

// A family of columns, one an organ, and what their cells may hold.
struct Heading {
  std::string_view before;
  std::string_view after;
  double highest;
  bool whole;
  const char* expected;

  [[nodiscard]] std::string of(std::string_view organ) const {
    return formatted("{}{}{}", before, organ, after);
  }
};

constexpr double kUnbounded = std::numeric_limits<double>::max();
constexpr Heading kCount{"number of ", " lesion instances", kUnbounded, true,
                         "a whole number of lesions, 0 for none"};
constexpr Heading kVolumeHeading{"", " tumor volume predicted", kUnbounded, false,
                                 "a volume in mm³, 0 for none"};
constexpr Heading kProbability{"", " tumor maximum probability", 1, false,
                               "a probability from 0 to 1, not a percentage or a logit"};

// The organs that have a column of this family, in the table's order.
std::vector<ClassSpec> organs_in(const CsvTable& table, const Heading& heading) {
  std::vector<ClassSpec> organs;
  for (const std::string& column : table.header()) {
    const std::size_t frame = heading.before.size() + heading.after.size();
    if (column.size() <= frame) continue;
    const std::string organ = to_lower(column.substr(heading.before.size(), column.size() - frame));
    const auto found = table.find(heading.of(organ));
    if (found && table.header()[*found] == column) organs.push_back({.name = organ});
  }
  return organs;
}

bool lists_any(const TaskSpec& spec, std::initializer_list<std::string_view> metrics) {
  return !spec.metrics.empty() &&
         std::ranges::any_of(metrics, [&](std::string_view metric) { return spec.wants(metric); });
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

  [[nodiscard]] std::optional<std::size_t> find(const Heading& heading,
                                                const ClassSpec& organ) const {
    auto column = table.find(heading.of(organ.name));
    for (const std::string& alias : organ.aliases) {
      if (!column) column = table.find(heading.of(alias));
    }
    return column;
  }

  [[nodiscard]] bool has_any(const Heading& heading, std::span<const ClassSpec> organs) const {
    return std::ranges::any_of(organs, [&](const auto& organ) { return !!find(heading, organ); });
  }

  // One column an organ.
  [[nodiscard]] std::vector<std::size_t> require(const Heading& heading,
                                                 std::span<const ClassSpec> organs,
                                                 Diagnostics& problems) const {
    std::vector<std::size_t> columns;
    for (const ClassSpec& organ : organs) {
      const auto column = find(heading, organ);
      problems.attempt(
          [&] { columns.push_back(column ? *column : table.require(heading.of(organ.name))); });
    }
    return columns;
  }

  [[nodiscard]] std::vector<double> read(const std::string& id, const Heading& heading,
                                         std::span<const std::size_t> columns,
                                         std::vector<Problem>& problems) const {
    const std::size_t row = rows.at(id);
    std::vector<double> values;
    for (const std::size_t column : columns) {
      const double value = values.emplace_back(table.number(row, column).value_or(-1));
      if (value >= 0 && value <= heading.highest &&
          (!heading.whole || value == std::floor(value))) {
        continue;
      }
      problems.push_back(
          table.at_row(row, {.code = "bad-value",
                             .message = formatted("{} is {}.", table.header()[column],
                                                  excerpt(table.cell(row, column))),
                             .remedy = formatted("Give {}.", heading.expected)}));
    }
    return values;
  }

  CsvTable table;
  std::map<std::string, std::size_t> rows;
};

// Either family of columns may be absent, unless a listed metric reads it.
class Answers : public CaseIndex {
 public:
  Answers(const Source& source, const TaskSpec& spec, std::vector<ClassSpec> organs)
      : scans_(source, *this), spec_(spec), organs_(std::move(organs)) {
    if (organs_.empty()) organs_ = organs_in(scans_.table, kVolumeHeading);
    if (organs_.empty()) organs_ = organs_in(scans_.table, kProbability);
    if (organs_.empty()) organs_ = {{.name = "<organ>"}};
    const bool unlisted = spec.metrics.empty();
    const bool ranks = unlisted ? scans_.has_any(kProbability, organs_) : spec.wants("auc");
    const bool calls = unlisted ? !ranks || scans_.has_any(kVolumeHeading, organs_)
                                : lists_any(spec, {"sensitivity", "specificity", "f1"});
    Diagnostics problems;
    if (calls) volumes_ = scans_.require(kVolumeHeading, organs_, problems);
    if (ranks) probabilities_ = scans_.require(kProbability, organs_, problems);
    problems.throw_if_errors();
  }

  // One an organ.
  [[nodiscard]] std::vector<ScanAnswer> read(const std::string& id) const {
    std::vector<Problem> problems;
    const std::vector<double> volumes = scans_.read(id, kVolumeHeading, volumes_, problems);
    const std::vector<double> confidences = scans_.read(id, kProbability, probabilities_, problems);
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

 private:
  ScanTable scans_;
  const TaskSpec& spec_;
  std::vector<ClassSpec> organs_;
  std::vector<std::size_t> volumes_;
  std::vector<std::size_t> probabilities_;
};

class CountedScan : public ReferenceCase {
 public:
  CountedScan(std::string id, const std::vector<std::string>& organs, std::vector<double> counts)
      : id_(std::move(id)), organs_(organs), counts_(std::move(counts)) {}

  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    return row_of(static_cast<const Answers&>(prediction).read(id_));
  }

  [[nodiscard]] CaseRow score_missing(MissingPolicy policy) const override {
    std::vector<ScanAnswer> answers;
    for (const double count : counts_) {
      answers.push_back(policy == MissingPolicy::kEmpty ? ScanAnswer{false, 0}
                                                        : worst_answer(count > 0));
    }
    return row_of(answers);
  }

 private:
  [[nodiscard]] CaseRow row_of(const std::vector<ScanAnswer>& answers) const {
    CaseRow row;
    for (std::size_t organ = 0; organ < organs_.size(); ++organ) {
      add_scan(row, organs_[organ], counts_[organ] > 0, answers[organ]);
    }
    return row;
  }

  std::string id_;
  const std::vector<std::string>& organs_;
  std::vector<double> counts_;
};

class TableReference : public Reference {
 public:
  TableReference(const Source& source, const TaskSpec& spec)
      : scans_(source, *this), spec_(spec), organs_(spec.classes) {
    if (organs_.empty()) organs_ = organs_in(scans_.table, kCount);
    if (organs_.empty()) organs_ = {{.name = "<organ>"}};
    Diagnostics problems;
    columns_ = scans_.require(kCount, organs_, problems);
    problems.throw_if_errors();
    for (const ClassSpec& organ : organs_) classes.push_back(organ.name);
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return std::make_unique<Answers>(source, spec_, organs_);
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    std::vector<Problem> problems;
    std::vector<double> counts = scans_.read(case_id, kCount, columns_, problems);
    if (!problems.empty()) throw Error(problems);
    return std::make_unique<CountedScan>(case_id, classes, std::move(counts));
  }

 private:
  ScanTable scans_;
  const TaskSpec& spec_;
  std::vector<ClassSpec> organs_;
  std::vector<std::size_t> columns_;
};

void refuse_lesion_metrics(const Source& source, const TaskSpec& spec) {
  if (!needs_volumes(spec)) return;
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

bool needs_volumes(const TaskSpec& spec) {
  return lists_any(spec, {"lesion_ap", "lesion_sensitivity", "false_positives", "froc"});
}

std::unique_ptr<Reference> open_scan_table(const Source& source, const TaskContext& context) {
  refuse_lesion_metrics(source, context.spec);
  return std::make_unique<TableReference>(source, context.spec);
}

std::vector<std::string> check_scan_table(const Source& source, const TaskContext& context) {
  refuse_lesion_metrics(source, context.spec);
  const Answers answers(source, context.spec, context.spec.classes);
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
        formatted(",{},{}", csv_text(kVolumeHeading.of(organ)), csv_text(kProbability.of(organ)));
    cells += ",412,0.93";
  }
  example += '\n';
  for (const std::string& id : case_ids) example += formatted("{}{}\n", csv_text(id), cells);
  return example;
}

}  // namespace voxtally::detection
