#include "hosting/ledger/check.hpp"

#include <algorithm>
#include <filesystem>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/evaluate.hpp"
#include "dataset/reader.hpp"
#include "evaluation/plan.hpp"
#include "hosting/case_list.hpp"
#include "hosting/ciphertext.hpp"
#include "hosting/ledger/access.hpp"
#include "hosting/publish/imported_models.hpp"

namespace voxtally {
namespace {

class Checker {
 public:
  Checker(const BenchmarkFolder& folder, const std::string& path, Runtime& runtime)
      : folder_(folder), runtime_(runtime), diagnostics_(runtime.diagnostics) {
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    const std::filesystem::path named = whole.has_filename() ? whole : whole.parent_path();
    std::error_code ignored;
    in_repository_ = std::filesystem::equivalent(named.parent_path(),
                                                 folder.path_of(kSubmissionsFolder), ignored);

    submission_ = {(named.extension() == ".zip" ? named.stem() : named.filename()).string(), path,
                   open_source(path, in_repository_ ? Links::kRefuse : Links::kFollow)};
    if (in_repository_) require_one_form(folder, submission_.id);
    diagnostics_.attempt([&] {
      submission_.manifest = read_manifest(submission_.files, folder.benchmark, diagnostics_);
    });
  }

  std::vector<CheckedTask> check(const std::string& split_id) {
    const Benchmark& benchmark = folder_.benchmark;
    const Split& usual = split_id.empty() ? likely_split() : benchmark.split(split_id);
    for (const Split& split : benchmark.splits) {
      if (!split_id.empty() && split.id != split_id) continue;
      diagnostics_.attempt([&] { check_sealed(split); });
      diagnostics_.attempt(
          [&] { check_open(split, own_predictions(benchmark, submission_, split, usual)); });
    }
    check_archives();
    if (submission_.manifest.declared) check_declarations();
    diagnostics_.throw_if_errors();
    if (checked_.empty()) {
      fail({.code = "no-cases",
            .file = submission_.path,
            .message = "There are no predictions here.",
            .remedy = "Put them at SPLIT/TASK/, or a private split's in SPLIT.zip.age."});
    }
    return checked_;
  }

 private:
  /// Loose files are most likely meant for the private split whose list they match.
  const Split& likely_split() {
    const Benchmark& benchmark = folder_.benchmark;
    for (const Split& split : benchmark.splits) {
      if (split.is_private() && !in_repository_ && matches_list(split)) return split;
    }
    return usual_split(benchmark);
  }

  bool matches_list(const Split& split) {
    Source loose = submission_.files;
    std::erase_if(loose.files, [&](const File& file) {
      return split_named_by(folder_.benchmark, file) != nullptr;
    });
    Diagnostics ignored;
    bool matches = false;
    ignored.attempt([&] {
      for (const SubmittedTask& sent : find_tasks(folder_.benchmark, split, loose, ignored)) {
        const TaskSpec& spec = sent.task->spec;
        const CaseList list(folder_, split, *sent.task);
        const std::vector<std::string> expected = list.cases();
        const auto found = list.cases_of(
            check_prediction(sent.runs.front().source, {spec, runtime_.pool, ignored}, expected));
        const auto listed = std::ranges::count_if(
            found, [&](const std::string& id) { return std::ranges::binary_search(expected, id); });
        matches |= 2 * listed > std::ssize(found);
      }
    });
    return matches;
  }

  void check_sealed(const Split& split) {
    const File* sealed = sealed_predictions(submission_, split);
    if (sealed == nullptr || !split.is_private()) return;
    checked_.push_back({split.id});
    if (!is_age_file(*sealed)) {
      diagnostics_.add({.code = "not-encrypted",
                        .file = sealed->name,
                        .message = "This is not a file that age wrote.",
                        .remedy = encryption_advice(split)});
    }
    if (in_repository_) require_own_ciphertext(folder_, submission_, split);
    if (!submission_.manifest.declared || !folder_.is_gated()) return;
    request_access(folder_, folder_.ledger.value_or(Ledger{}), submission_, split);
  }

  [[nodiscard]] std::string encryption_advice(const Split& split) const {
    const std::string& key = folder_.benchmark.hosting.public_key;
    return formatted("Zip the predictions, run `age -r {} -o {}.zip.age`, and submit only that.",
                     key.empty() ? "PUBLIC_KEY" : key, split.id);
  }

  /// An archive under another name would be passed over without a word.
  void check_archives() {
    for (const File& file : submission_.files.files) {
      if (!file.path.ends_with(".age") && !file.path.ends_with(".zip")) continue;
      const bool known = std::ranges::any_of(folder_.benchmark.splits, [&](const Split& split) {
        return file.path == split.id + ".zip" ||
               (split.is_private() && file.path == split.id + ".zip.age");
      });
      if (known) continue;
      diagnostics_.add({.code = "unknown-split",
                        .file = file.name,
                        .message = "This archive is named for no split.",
                        .remedy = "Name it SPLIT.zip, or for a private split SPLIT.zip.age."});
    }
  }

  void check_open(const Split& split, const Source& predictions) {
    if (predictions.files.empty()) return;
    if (split.is_private() && in_repository_ && !folder_.benchmark.hosting.public_key.empty()) {
      diagnostics_.add({.code = "not-encrypted",
                        .file = predictions.name,
                        .message = formatted("Anyone can read the predictions for {}, and good "
                                             "predictions give the labels away.",
                                             split.id),
                        .remedy = encryption_advice(split)});
    }
    for (const SubmittedTask& sent :
         find_tasks(folder_.benchmark, split, predictions, diagnostics_)) {
      if (folder_.benchmark.hosting.imported) {
        check_imported(split, sent);
        continue;
      }
      check_runs(split, sent);
      diagnostics_.attempt([&] {
        if (split.is_private()) require_few_runs(folder_.benchmark, sent);
        const std::size_t cases = split.is_private()
                                      ? check_against_list(folder_, split, sent, runtime_)
                                      : check_against_labels(split, sent);
        checked_.push_back({split.id, sent.task->id, sent.runs.size(), cases});
      });
    }
  }

  void check_imported(const Split& split, const SubmittedTask& sent) {
    const Sheets sheets = read_entry_sheets(submission_.id, sent, diagnostics_);
    const std::size_t cases = sheets.begin()->second.cases.size();
    checked_.push_back({split.id, sent.task->id, 1, cases});
  }

  std::size_t check_against_labels(const Split& split, const SubmittedTask& sent) {
    TaskFiles files = find_task_files(folder_.files, *sent.task, split);
    if (files.reference.files.empty()) return check_against_list(folder_, split, sent, runtime_);
    const PlannedTask planned = plan_task(
        std::make_unique<OpenTask>(*sent.task, split, std::move(files), runtime_), sent.runs);
    evaluate(*planned.open->reference, planned.readable_runs(), planned.open->context);
    return planned.open->cohort.case_ids.size();
  }

  void flag(std::string place, std::string message, std::string remedy) {
    diagnostics_.warn(
        {"flagged", submission_.path, std::move(place), std::move(message), std::move(remedy)});
  }

  void check_runs(const Split& split, const SubmittedTask& sent) {
    const std::string place = formatted("split {}, task {}", split.id, sent.task->id);
    const std::string found = counted(sent.runs.size(), "run");
    const int required = folder_.benchmark.statistics.runs;
    if (std::ssize(sent.runs) < required) {
      flag(place, formatted("Found {}; the benchmark asks for {}.", found, required),
           "Add runs, or the board will flag too few.");
    }
    if (const auto runs = submission_.manifest.runs; runs && *runs != std::ssize(sent.runs)) {
      flag(place, formatted("Found {}; the manifest declares {}.", found, *runs),
           "Make them agree.");
    }
  }

  void check_declarations() {
    const Manifest& manifest = submission_.manifest;
    if (over_budget(manifest, folder_.benchmark.hosting).value_or(false)) {
      flag("", "The declared compute is over the budget.", "The board will say so.");
    }
    if (std::ranges::count(checked_, "", &CheckedTask::task) > 0 || diagnostics_.has_errors())
      return;
    for (const std::string& task : manifest.tasks) {
      if (std::ranges::count(checked_, task, &CheckedTask::task) > 0) continue;
      flag("task " + task, "The manifest lists it, but it has no predictions.", "Make them agree.");
    }
  }

  const BenchmarkFolder& folder_;
  Runtime& runtime_;
  Diagnostics& diagnostics_;
  Submission submission_;
  /// The submission is in the benchmark's `submissions/`, and so will be public.
  bool in_repository_ = false;
  std::vector<CheckedTask> checked_;
};

}  // namespace

std::vector<CheckedTask> check_submission(const BenchmarkFolder& folder, const std::string& path,
                                          const std::string& split_id, Runtime& runtime) {
  return Checker(folder, path, runtime).check(split_id);
}

}  // namespace voxtally
