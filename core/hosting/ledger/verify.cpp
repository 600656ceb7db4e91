#include "hosting/ledger/verify.hpp"

#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "evaluation/scoring.hpp"
#include "hosting/publish/receipt.hpp"
#include "hosting/submissions.hpp"
#include "io/tables/json_items.hpp"
#include "report/analysis/analysis.hpp"

namespace voxtally {
namespace {

/// " in a (changed), b (missing)", or "" where the receipt lists no files.
std::string differing_files(const Json& claimed, const Json& found) {
  if (!claimed.contains("files") || !found.contains("files")) return "";
  std::map<std::string, std::pair<Json, Json>> hashes;
  for (const Json& file : claimed.at("files")) hashes[file.at("key")].first = file.at("sha256");
  for (const Json& file : found.at("files")) hashes[file.at("key")].second = file.at("sha256");
  std::vector<std::string> keys;
  for (const auto& [key, pair] : hashes) {
    if (pair.first == pair.second) continue;
    const char* how = pair.first.is_null()    ? "added"
                      : pair.second.is_null() ? "missing"
                                              : "changed";
    keys.push_back(formatted("{} ({})", key, how));
  }
  return ": " + list_some(keys, 20);
}

class Comparison {
 public:
  Comparison(const File& file, Diagnostics& diagnostics)
      : claimed_(read_receipt(file)), file_(file), diagnostics_(diagnostics) {}

  [[nodiscard]] const Json& claimed() const { return claimed_; }

  [[nodiscard]] bool has_hashes() const { return claimed_.value("key_id", Json("")) != Json(); }

  void differs(std::string place, std::string message, std::string remedy) const {
    diagnostics_.add(
        {"receipt-differs", file_.name, std::move(place), std::move(message), std::move(remedy)});
  }

  void compare_definition(const Benchmark& benchmark) const {
    if (claimed_.at("definition_sha256") == benchmark.sha256) return;
    differs("",
            formatted(
                "The definition differs. The receipt is of {}, release {}; this is {}, release {}.",
                claimed_.value("benchmark", ""), claimed_.value("release", ""), benchmark.id,
                benchmark.release),
            "Use benchmark.json as it was when the receipt was made.");
  }

  void compare_inputs(const Json& found) const {
    for (const Json& task : found) {
      if (find_item(claimed_.at("tasks"), "id", task.at("id")) != nullptr) continue;
      differs(place_of(task), "The predictions differ: the receipt has none for this task.",
              kSameFiles);
    }
    for (const Json& task : claimed_.at("tasks")) {
      if (const Json* now = find_item(found, "id", task.at("id"))) {
        compare_task_inputs(task, *now);
      } else {
        differs(place_of(task), "The predictions differ: there are none for this task.",
                kSameFiles);
      }
    }
  }

  void compare_scores(const Json& found) const {
    for (const Json& task : claimed_.at("tasks")) {
      const Json& now = *find_item(found.at("tasks"), "id", task.at("id"));
      compare_lists(place_of(task), task.at("scores"), now.at("scores"));
    }
    compare_lists("", claimed_.at("combined"), found.at("combined"));
    for (const char* key : {"benchmark", "release"}) {
      if (claimed_.at(key) != found.at(key)) differs(key, "The definition differs.", kDistrust);
    }
  }

 private:
  static constexpr const char* kSameFiles = "Use the files that were scored, byte for byte.";
  static constexpr const char* kDistrust = "The inputs are the same, so the receipt was edited.";
  static constexpr const char* kUnbound =
      "The receipt has no hashes to tell whether the predictions differ or the references do.";
  static constexpr const char* kCorrected =
      "CHANGELOG.md lists the scores that were corrected since. Score again for a new receipt.";

  static std::string place_of(const Json& task) { return "task " + task.value("id", ""); }

  void compare_hashes(const std::string& place, std::string_view what, const Json& claimed,
                      const Json& found) const {
    if (claimed == found) return;
    differs(place, formatted("The {} differ{}.", what, differing_files(claimed, found)),
            kSameFiles);
  }

  void compare_task_inputs(const Json& claimed, const Json& found) const {
    const std::string place = place_of(claimed);
    compare_hashes(place, "references", claimed.at("reference"), found.at("reference"));
    if (claimed.at("metadata_sha256") != found.at("metadata_sha256")) {
      differs(place, "The metadata differs.", kSameFiles);
    }
    const Json& runs = claimed.at("runs");
    if (runs.size() != found.at("runs").size()) {
      differs(place,
              formatted("The predictions differ: found {}, expected {}.",
                        counted(found.at("runs").size(), "run"), runs.size()),
              kSameFiles);
      return;
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
      compare_hashes(runs.size() == 1 ? place : formatted("{}, run {}", place, run + 1),
                     "predictions", runs[run], found.at("runs")[run]);
    }
  }

  static std::string name_of(const Json& score) {
    return score.contains("id")
               ? score.value("id", "")
               : formatted("{} of class {}", score.value("metric", ""), score.value("class", ""));
  }

  /// As far as both have it. A score that is undefined reads as one that is absent.
  static std::string figures_of(const Json& score, const Json& other) {
    if (score.is_null() || score.at("value").is_null()) return "nothing";
    const auto number = [&](const char* key) {
      return std::string(trim(dump_json(score.at(key))));
    };
    std::string figures = number("value");
    if (!score.at("low").is_null())
      figures += formatted(" ({} to {})", number("low"), number("high"));
    return score.contains("n") && other.contains("n")
               ? formatted("{}, n = {}", figures, number("n"))
               : figures;
  }

  void compare_lists(const std::string& place, const Json& claimed, const Json& found) const {
    const std::string writer = claimed_.value("evaluator", "");
    std::multimap<std::string, const Json*> by_name;
    for (const Json& score : found) by_name.emplace(name_of(score), &score);
    const auto compare = [&](const std::string& name, const Json& then, const Json& now) {
      if (figures_of(then, now) == figures_of(now, then)) return;
      differs(place,
              formatted("A score differs: {}. voxtally {} wrote {}; {} gives {}.", name, writer,
                        figures_of(then, now), version(), figures_of(now, then)),
              !has_hashes()         ? kUnbound
              : writer == version() ? kDistrust
                                    : kCorrected);
    };
    for (const Json& score : claimed) {
      const auto now = by_name.extract(name_of(score));
      compare(name_of(score), score, now ? *now.mapped() : Json());
    }
    // Another version may report more.
    if (writer != version()) return;
    for (const auto& [name, score] : by_name) compare(name, Json(), *score);
  }

  Json claimed_;
  const File& file_;
  Diagnostics& diagnostics_;
};

void find_listed(const Comparison& comparison, const std::string& benchmark, const Split& split,
                 const std::string& submission_path) {
  const BenchmarkFolder folder(benchmark);
  Json leaderboard = folder.published();
  const Json* results = find_item(leaderboard["splits"], "id", split.id);
  const Json* result = results == nullptr ? nullptr
                                          : find_item(results->at("results"), "receipt_sha256",
                                                      comparison.claimed().at("sha256"));
  if (result == nullptr) {
    comparison.differs("", "The leaderboard lists no such receipt, and the labels are private.",
                       "Use the leaderboard that it was published with, or give --references.");
    return;
  }
  const Submission submission{result->at("entry"), submission_path, open_source(submission_path)};
  const std::string hash = submission_sha256(folder, submission, split);
  if (result->at("submission_sha256") != hash) {
    comparison.differs("", "The predictions differ from those that the leaderboard scored.",
                       formatted("Name the folder with {}.zip.age as it was submitted.", split.id));
  } else if (folder.ledger && folder.ledger->admission(split.id, hash) == nullptr) {
    comparison.differs("", "The ledger has no access for these predictions.",
                       "Ask the benchmark's maintainer.");
  }
}

void recompute(const Comparison& comparison, const std::string& benchmark,
               const std::string& submission, ScoreOptions options, Runtime& runtime) {
  const Json& claimed = comparison.claimed();
  options.bootstrap = claimed.at("draws").get<int>();
  if (claimed.at("tasks").size() == 1) options.task = claimed.at("tasks").front().at("id");
  const Plan plan = plan_scoring(benchmark, submission, options, runtime);
  Evidence inputs = outline(plan, runtime);
  const Json key_id = claimed.value("key_id", Json());
  if (key_id.is_null()) {
    inputs.key = {};
  } else if (key_id != inputs.key.id()) {
    fail({.code = "wrong-key",
          .file = formatted("{}/{}", options.references, SecretKey::path_of(plan.split)),
          .message = "The receipt was hashed with a key that is not here.",
          .remedy = "Restore it as it was when the receipt was made."});
  }
  comparison.compare_inputs(receipt_inputs(inputs, claimed.contains("key_id")));
  runtime.diagnostics.throw_if_errors();
  const Evidence evidence = gather(plan, runtime);
  comparison.compare_scores(receipt_json(evidence, analyse(evidence, runtime.pool)));
}

Verified verify(const Comparison& comparison, const std::string& benchmark,
                const std::string& submission, std::string references, Runtime& runtime) {
  const Source folder = open_benchmark_folder(benchmark);
  const Benchmark definition = read_benchmark(folder);
  const Split& split = definition.split(comparison.claimed().value("split", ""));
  if (split.is_private() && references.empty()) {
    const Source usual = folder.at(kPrivateFolder);
    if (!has_references(definition, usual, split)) {
      find_listed(comparison, benchmark, split, submission);
      return Verified::kListed;
    }
    references = usual.name;
  }
  comparison.compare_definition(definition);
  recompute(comparison, benchmark, submission, {.split = split.id, .references = references},
            runtime);
  return comparison.has_hashes() ? Verified::kRecomputed : Verified::kScoresAlone;
}

}  // namespace

Verified verify_receipt(const File& receipt, const std::string& benchmark,
                        const std::string& submission, const std::string& references,
                        Runtime& runtime) {
  const Comparison comparison(receipt, runtime.diagnostics);
  Verified verified{};
  try {
    if (comparison.claimed().at("evaluator") != version()) {
      runtime.diagnostics.warn(
          {.code = "receipt-differs",
           .file = receipt.name,
           .message = formatted("The evaluator differs: it was {}, and this is {}.",
                                comparison.claimed().value("evaluator", ""), version()),
           .remedy = "A score that has been corrected since is named."});
    }
    verified = verify(comparison, benchmark, submission, references, runtime);
  } catch (const Json::exception&) {
    comparison.differs("", "A field of the receipt is missing or of the wrong type.",
                       "Use the receipt as it was written.");
  }
  runtime.diagnostics.throw_if_errors();
  return verified;
}

}  // namespace voxtally
