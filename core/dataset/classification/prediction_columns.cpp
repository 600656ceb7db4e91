// Which columns of a prediction table hold what, once the reference has its form.

#include <algorithm>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/classification/answer_columns.hpp"
#include "dataset/table_words.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kPrefix = "prob_";

void report_absent(const CsvTable& table, const PredictionColumns& columns) {
  Diagnostics problems;
  for (std::size_t index = 0; index < columns.classes.size(); ++index) {
    if (columns.probabilities[index]) continue;
    problems.add({.code = "missing-column",
                  .file = table.file_name(),
                  .message = formatted("There is no column {0} or prob_{0}. Found {1}.",
                                       columns.classes[index], list_some(table.header())),
                  .remedy = "Add a column of probabilities for each class of the reference."});
  }
  problems.throw_if_errors();
}

void reject_damaged_findings(const CsvTable& table, const Truth& truth) {
  Diagnostics problems;
  for (const auto& [name, problem] : truth.other_columns) {
    const MaybeColumn bare = table.find(name);
    const bool is_answer = names_answer(name) || is_answer_affix(name);
    if (table.find(formatted("{}{}", kPrefix, name)) ||
        (bare && !is_answer && has_fractions(table, *bare))) {
      problems.add(problem);
    }
  }
  problems.throw_if_errors();
}

void find_lone_finding(const CsvTable& table, const AnswerColumns& offered, const Truth& truth,
                       PredictionColumns& columns) {
  MaybeColumn& probability = columns.probabilities.front();
  if (probability == offered.namesake() && !offered.is_chosen()) probability.reset();
  if (probability && truth.label_column.empty()) return;
  // The other classes' probabilities are no answers of their own.
  std::vector<MaybeColumn> taken = offered.of_classes(truth.label_classes);
  taken.push_back(probability);
  const AnswerColumns::Single single = offered.singles(taken);
  if (!probability) probability = single.score;
  columns.label = single.label;
  if (probability || !columns.label) return;
  if (are_bits(truth.label_classes) && (truth.label_column.empty() || truth.findings[0] == "1")) {
    probability = std::exchange(columns.label, std::nullopt);
    return;
  }
  fail({.code = "missing-column",
        .file = table.file_name(),
        .message = formatted("There is no probability of {}, only labels.", truth.findings.front()),
        .remedy = "Add one, or score all classes."});
}

void find_finding_columns(const CsvTable& table, const AnswerColumns& offered, const Truth& truth,
                          const ReadContext& context, PredictionColumns& columns) {
  columns.classes = truth.findings;
  columns.probabilities = offered.of_classes(truth.findings);
  if (!truth.labels.empty()) {
    columns.label = offered.singles(columns.probabilities).label;
  } else if (truth.findings.size() == 1) {
    find_lone_finding(table, offered, truth, columns);
  }
  report_absent(table, columns);
  const bool is_made_binary = !truth.label_column.empty() && truth.labels.empty();
  if (context.task.classes.empty() && !is_made_binary) {
    reject_damaged_findings(table, truth);
  }
}

/// The reference's classes and, where none are declared, those that only the prediction has.
std::vector<std::string> with_new_classes(const Truth& truth, const TaskSpec& spec,
                                          std::vector<std::string> found) {
  std::vector<std::string> classes = truth.label_classes;
  if (!spec.classes.empty()) return classes;
  std::set<std::string> keys;
  for (const std::string& name : classes) keys.insert(label_key(name));
  for (std::string& name : found) {
    if (!name.empty() && keys.insert(label_key(name)).second) classes.push_back(std::move(name));
  }
  return classes.size() == truth.label_classes.size() ? classes : distinct_classes(classes);
}

std::vector<std::string> classes_of_columns(const CsvTable& table, const AnswerColumns& offered,
                                            const Truth& truth) {
  std::set<MaybeColumn> known{table.find("prob_label")};
  for (const std::string& name : truth.label_classes)
    known.insert(offered.of_class(name, "prob_*"));
  const std::size_t ids = table.id_column();
  std::vector<std::string> names;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (column == ids || known.contains(column)) continue;
    if (parse_integer(name)) names.push_back(name);
    if (to_lower(name).starts_with(kPrefix)) names.push_back(name.substr(kPrefix.size()));
  }
  return names;
}

void find_exclusive_columns(const CsvTable& table, const AnswerColumns& offered, const Truth& truth,
                            const TaskSpec& spec, PredictionColumns& columns) {
  std::vector<std::string> found = classes_of_columns(table, offered, truth);
  columns.classes = with_new_classes(truth, spec, found);
  const AnswerColumns::Single single = offered.singles(offered.of_classes(columns.classes));
  columns.label = single.label;
  const LabelNames names(spec, columns.classes, label_offset(spec.options));
  Diagnostics reported_later;
  for (std::size_t row = 0; spec.classes.empty() && columns.label && row < table.row_count();
       ++row) {
    found.push_back(names.read(table, row, *columns.label, reported_later));
  }
  columns.classes = with_new_classes(truth, spec, std::move(found));
  const bool bits = are_bits(columns.classes);
  if (bits && single.score) columns.classes = {"0", "1"};
  columns.probabilities = offered.of_classes(columns.classes);

  const bool two = columns.classes.size() == 2;
  const auto absent =
      static_cast<std::size_t>(std::ranges::count(columns.probabilities, MaybeColumn()));
  if (two && absent == 1) return;
  if (two && absent == 2 && single.score && (bits || !spec.classes.empty())) {
    columns.probabilities.back() = single.score;
  } else if (absent == columns.classes.size() && columns.label) {
    columns.probabilities.clear();
  } else {
    report_absent(table, columns);
  }
}

}  // namespace

PredictionColumns find_prediction_columns(const CsvTable& table, const Truth& truth,
                                          const ReadContext& context) {
  const AnswerColumns offered(table, truth, context.task);
  PredictionColumns columns{.multilabel = !truth.findings.empty()};
  if (columns.multilabel) {
    find_finding_columns(table, offered, truth, context, columns);
  } else {
    find_exclusive_columns(table, offered, truth, context.task, columns);
  }
  const std::string* metric = context.task.listed_for(kProbabilities);
  if (metric == nullptr || !columns.probabilities.empty()) return columns;
  fail({.code = "missing-column",
        .file = table.file_name(),
        .message =
            formatted("The metric {} needs probabilities, and there are only labels.", *metric),
        .remedy =
            formatted("Add a column prob_<class> for each of {}.", list_some(columns.classes))});
}

}  // namespace voxtally
