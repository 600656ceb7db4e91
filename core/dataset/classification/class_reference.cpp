// The references of a classification task, and how a prediction's rows meet them.

#include <algorithm>

#include "base/format.hpp"
#include "dataset/case_files.hpp"
#include "dataset/classification/class_hints.hpp"
#include "dataset/classification/class_scores.hpp"
#include "dataset/classification/label_table.hpp"
#include "dataset/find_case.hpp"

namespace voxtally {
namespace {

std::size_t index_of(const std::vector<std::string>& ascending, const std::string& id) {
  return find_case(ascending, id).value_or(ascending.size());
}

class ClassCase : public ReferenceCase {
 public:
  ClassCase(const Truth& truth, const ClassScorer& scorer, const TaskSpec& spec, std::size_t index)
      : truth_(truth), scorer_(scorer), spec_(spec), index_(index) {}

  [[nodiscard]] CaseRow score(const CaseIndex& prediction) const override {
    const auto& predictions = static_cast<const Predictions&>(prediction);
    const std::size_t own = index_of(predictions.case_ids, truth_.case_ids[index_]);
    const std::size_t absent = predictions.absent_frames[own];
    if (absent > 0 && !spec_.options.flag("partial_sequences")) {
      fail({.code = "missing-case",
            .file = prediction.name,
            .message =
                formatted("There is no row for {} of this sequence.", counted(absent, "frame")),
            .remedy = "Add a row for each frame."});
    }
    CaseRow row = scorer_.score(index_, predictions, own);
    row.tally("missing_frame", absent);
    return row;
  }

  [[nodiscard]] CaseRow score_missing(MissingPolicy /*policy*/) const override {
    return scorer_.worst(index_);
  }

 private:
  const Truth& truth_;
  const ClassScorer& scorer_;
  const TaskSpec& spec_;
  std::size_t index_;
};

void check_spec(const TaskSpec& spec, const Truth& truth) {
  const auto reject = [](std::string message, std::string remedy) {
    fail({.code = "bad-option", .message = std::move(message), .remedy = std::move(remedy)});
  };
  if (spec.missing == MissingPolicy::kEmpty) {
    reject("A classification cannot be empty.", "Use the policy 'error' or 'worst'.");
  }
  if (spec.missing == MissingPolicy::kWorst && spec.classes.empty() && !truth.labels.empty()) {
    reject("The policy 'worst' scores every class, and none are declared.",
           "List the classes in a benchmark.");
  }
  if (std::ranges::count(spec.metrics, "top1") > 0 && truth.labels.empty() &&
      truth.primary.empty()) {
    reject("The metric top1 needs each case's primary diagnosis.",
           "Add a column primary to the reference, or set the option primary_column.");
  }
}

class ClassReference : public Reference {
 public:
  ClassReference(const File& file, const TaskContext& context)
      : context_(context), truth_(read_truth(file, context.spec)), scorer_(truth_, context.spec) {
    check_spec(context.spec, truth_);
    name = file.name;
    inputs = {{"table", file}};
    case_ids = truth_.case_ids;
    frames = truth_.frames;
    // With a label column and no benchmark, the prediction decides whether the findings are scored
    // at all.
    classes = truth_.labels.empty() ? truth_.findings : context.spec.class_names();
  }

  [[nodiscard]] std::unique_ptr<CaseIndex> open_prediction(const Source& source) const override {
    return read_predictions(only_table(source), truth_, context_);
  }

  [[nodiscard]] std::unique_ptr<ReferenceCase> load(const std::string& case_id) const override {
    return std::make_unique<ClassCase>(truth_, scorer_, context_.spec, index_of(case_ids, case_id));
  }

  void diagnose(const CaseIndex& prediction, const CaseTable& /*table*/) const override {
    add_class_hints(truth_, static_cast<const Predictions&>(prediction), context_.diagnostics);
  }

 private:
  const TaskContext& context_;
  Truth truth_;
  ClassScorer scorer_;
};

std::unique_ptr<Reference> open_class_reference(const Source& source, const TaskContext& context) {
  return std::make_unique<ClassReference>(only_table(source), context);
}

std::vector<std::string> check_classes(const Source& prediction, const TaskContext& context) {
  const File& file = only_table(prediction);
  const CsvTable table(file);
  const TaskSpec& spec = context.spec;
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

Fit classification_fits(const Source& reference, const Source& /*prediction*/) {
  return has_tables(reference) && !has_images(reference) ? Fit::kPossible : Fit::kNo;
}

std::string classification_layout(const TaskSpec& spec, std::span<const std::string> case_ids) {
  std::string layout = spec.classes.empty() ? "case_id,label" : "case_id";
  for (const ClassSpec& own : spec.classes) layout += "," + csv_text("prob_" + own.name);
  const std::string blanks(std::max<std::size_t>(spec.classes.size(), 1), ',');
  for (const std::string& id : case_ids) layout += formatted("\n{}{}", csv_text(id), blanks);
  return layout + "\n";
}

}  // namespace

extern const KindReader kClassificationReader{"classification", classification_fits,
                                              open_class_reference, check_classes,
                                              classification_layout};

}  // namespace voxtally
