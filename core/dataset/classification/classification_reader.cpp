// The references of a classification task, and how a prediction's rows meet them.

#include <algorithm>

#include "base/format.hpp"
#include "dataset/classification/class_tables.hpp"
#include "dataset/find_case.hpp"

namespace voxtally {
namespace {

void check_task(const ResolvedTask& task, const Truth& truth) {
  if (task.missing == MissingPolicy::kEmpty) {
    fail_option("A classification cannot be empty.", "Use the policy 'error' or 'worst'.");
  }
  if (task.missing == MissingPolicy::kWorst && task.classes.empty() && !truth.labels.empty()) {
    fail_option("The policy 'worst' scores every class, and none are declared.",
                "List the classes in a benchmark.");
  }
  const std::string* metric = task.listed_for(kPrimaryDiagnosis);
  if (metric != nullptr && truth.labels.empty() && truth.primary.empty()) {
    fail_option(formatted("The metric {} needs each case's primary diagnosis.", *metric),
                "Add a column primary to the reference, or set the option primary_column.");
  }
}

/// A case is its position among the ids.
class ClassReference : public TypedReference<Predictions, std::size_t> {
 public:
  ClassReference(Truth truth, const ReadContext& context)
      : TypedReference(context),
        truth_(std::move(truth)),
        scorer_(task, truth_.findings, truth_.label_classes) {
    check_task(task, truth_);
    case_ids = truth_.case_ids;
    frames = truth_.frames;
    // With a label column and no benchmark, the prediction decides whether findings are scored.
    if (truth_.labels.empty()) task.settle_classes(truth_.findings);
  }

  ClassReference(const Source& source, const ReadContext& context)
      : ClassReference(read_truth(only_table(source), context.task), context) {
    set_table(only_table(source));
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return read_predictions(only_table(source), truth_, *this);
  }

  void diagnose(const CaseIndex& prediction, const CaseTable& /*table*/) const override {
    add_class_hints(truth_, static_cast<const Predictions&>(prediction), diagnostics);
  }

 private:
  [[nodiscard]] std::size_t decode(const std::string& id) const override {
    return find_case(case_ids, id).value();
  }

  [[nodiscard]] CaseRow score(const std::size_t& index, const Predictions& run) const override {
    const std::size_t own = find_case(run.case_ids, case_ids[index]).value();
    const std::size_t absent = run.absent_frames[own];
    if (absent > 0 && !task.options.flag("partial_sequences")) {
      fail({.code = "missing-case",
            .file = run.name,
            .message =
                formatted("There is no row for {} of this sequence.", counted(absent, "frame")),
            .remedy = "Add a row for each frame."});
    }
    const auto& columns = run.columns.probabilities;
    const std::size_t implied =
        std::ranges::find(columns, std::optional<std::size_t>()) - columns.begin();
    CaseRow row = scorer_.score(
        diagnosis(index), {run.columns.multilabel, run.columns.classes, run.probabilities_of(own),
                           cell(run.labels, own), implied});
    row.tally("missing_frame", absent);
    return row;
  }

  [[nodiscard]] CaseRow score_missing(const std::size_t& index) const override {
    return scorer_.worst(diagnosis(index));
  }

  [[nodiscard]] Diagnosis diagnosis(std::size_t index) const {
    const std::size_t width = truth_.findings.size();
    return {cell(truth_.labels, index), std::span(truth_.present).subspan(index * width, width),
            cell(truth_.primary.empty() ? truth_.labels : truth_.primary, index)};
  }

  static std::string_view cell(const std::vector<std::string>& column, std::size_t index) {
    return column.empty() ? std::string_view() : column[index];
  }

  Truth truth_;
  ClassScorer scorer_;
};

std::vector<std::string> check_classes(const Source& prediction, ReadContext context) {
  const File& file = only_table(prediction);
  const CsvTable table(file);
  const TaskSpec& spec = context.task;
  if (spec.classes.empty()) {
    std::vector<std::string> ids;
    for (const RowOfId& own : rows_by_id(table, context.diagnostics)) ids.emplace_back(own.id);
    return ids;
  }
  // Without the reference, only a declared label column tells exclusive classes from findings.
  Truth classes_alone;
  const std::string& declared = spec.options.word("label_column");
  if (!declared.empty() || table.find("label") || answer_column(table) ||
      (spec.classes.size() == 2 && table.header().size() == 2)) {
    classes_alone.label_column = declared.empty() ? "label" : declared;
    classes_alone.label_classes = spec.class_names();
  } else {
    classes_alone.findings = spec.class_names();
  }
  return read_predictions(file, classes_alone, context)->case_ids;
}

Fit classification_fits(const Source& reference) {
  return has_only_tables(reference) ? Fit::kPossible : Fit::kNo;
}

std::string classification_layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  std::string layout = spec.classes.empty() ? "case_id,label" : "case_id";
  for (const ClassSpec& own : spec.classes) layout += "," + csv_text("prob_" + own.name);
  const std::string blanks(std::max<std::size_t>(spec.classes.size(), 1), ',');
  for (const std::string& id : case_ids) layout += formatted("\n{}{}", csv_text(id), blanks);
  return layout + "\n";
}

}  // namespace

std::unique_ptr<Reference> class_reference(Truth truth, const ReadContext& context) {
  return std::make_unique<ClassReference>(std::move(truth), context);
}

extern const KindReader kClassificationReader{"classification", classification_fits,
                                              open_as<ClassReference>, check_classes,
                                              classification_layout};

}  // namespace voxtally
