#include "app/hosting/verify.hpp"

#include <nlohmann/json.hpp>

#include "app/analysis/analysis.hpp"
#include "app/hosting/folder.hpp"
#include "app/hosting/json_items.hpp"
#include "app/hosting/receipt.hpp"
#include "app/scoring.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/version.hpp"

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
    keys.push_back(text("{} ({})", key, how));
  }
  return ": " + list_some(keys, 20);
}

class Comparison {
 public:
  Comparison(const File& file, Diagnostics& diagnostics)
      : claimed_(read_receipt(file)), file_(file), diagnostics_(diagnostics) {}

  [[nodiscard]] const Json& claimed() const { return claimed_; }

  void differs(std::string place, std::string message, std::string remedy) const {
    diagnostics_.add(
        {"receipt-differs", file_.name, std::move(place), std::move(message), std::move(remedy)});
  }

  void compare_definition(const Benchmark& benchmark) const {
    if (claimed_.at("definition_sha256") == benchmark.sha256) return;
    differs(
        "",
        text("The definition differs. The receipt is of {}, release {}; this is {}, release {}.",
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
  static constexpr const char* kDistrust =
      "The inputs are the same, so the receipt was edited or another evaluator wrote it.";

  static std::string place_of(const Json& task) { return "task " + task.value("id", ""); }

  void compare_hashes(const std::string& place, std::string_view what, const Json& claimed,
                      const Json& found) const {
    if (claimed == found) return;
    differs(place, text("The {} differ{}.", what, differing_files(claimed, found)), kSameFiles);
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
              text("The predictions differ: found {}, expected {}.",
                   counted(found.at("runs").size(), "run"), runs.size()),
              kSameFiles);
      return;
    }
    for (std::size_t run = 0; run < runs.size(); ++run) {
      compare_hashes(runs.size() == 1 ? place : text("{}, run {}", place, run + 1), "predictions",
                     runs[run], found.at("runs")[run]);
    }
  }

  void compare_lists(const std::string& place, const Json& claimed, const Json& found) const {
    for (std::size_t at = 0; at < std::max(claimed.size(), found.size()); ++at) {
      const auto shown = [&](const Json& list) {
        return at < list.size() ? std::string(trim(dump_json(list[at]))) : "nothing";
      };
      if (shown(claimed) == shown(found)) continue;
      differs(place,
              text("A score differs. The receipt has {}; the files give {}.", shown(claimed),
                   shown(found)),
              kDistrust);
    }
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
                       text("Name the folder with {}.zip.age as it was submitted.", split.id));
  } else if (folder.ledger && folder.ledger->admission(split.id, hash) == nullptr) {
    comparison.differs("", "The ledger has no access for these predictions.",
                       "Ask the benchmark's maintainer.");
  }
}

void recompute(const Comparison& comparison, const std::string& benchmark,
               const std::string& submission, ScoreOptions options, Workbench& workbench) {
  const Json& claimed = comparison.claimed();
  options.bootstrap = claimed.at("draws").get<int>();
  if (claimed.at("tasks").size() == 1) options.task = claimed.at("tasks").front().at("id");
  const Plan plan = plan_scoring(benchmark, submission, options, workbench);
  comparison.compare_inputs(receipt_inputs(outline(plan, workbench)));
  workbench.diagnostics.throw_if_errors();
  const Evidence evidence = gather(plan, workbench);
  comparison.compare_scores(receipt_json(evidence, analyse(evidence, workbench.pool)));
}

Verified verify(const Comparison& comparison, const std::string& benchmark,
                const std::string& submission, std::string references, Workbench& workbench) {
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
            workbench);
  return Verified::kRecomputed;
}

}  // namespace

Verified verify_receipt(const File& receipt, const std::string& benchmark,
                        const std::string& submission, const std::string& references,
                        Workbench& workbench) {
  const Comparison comparison(receipt, workbench.diagnostics);
  Verified verified{};
  try {
    if (comparison.claimed().at("evaluator") != version()) {
      workbench.diagnostics.warn(
          {.code = "receipt-differs",
           .file = receipt.name,
           .message = text("The evaluator differs: it was {}, and this is {}.",
                           comparison.claimed().value("evaluator", ""), version()),
           .remedy = "If a score differs too, verify with that version."});
    }
    verified = verify(comparison, benchmark, submission, references, workbench);
  } catch (const Json::exception&) {
    comparison.differs("", "A field of the receipt is missing or of the wrong type.",
                       "Use the receipt as it was written.");
  }
  workbench.diagnostics.throw_if_errors();
  return verified;
}

}  // namespace voxtally
