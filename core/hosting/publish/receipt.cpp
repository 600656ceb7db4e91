#include "hosting/publish/receipt.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "base/version.hpp"
#include "hosting/publish/privacy.hpp"
#include "io/tables/json_items.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kReceiptFormat = "voxtally-receipt";

/// Of the content as it reads back, so that spacing and line endings do not change it.
std::string hash_of(Json receipt) {
  receipt.erase("sha256");
  return sha256(dump_json(Json::parse(dump_json(receipt))));
}

/// The hash of one private file can be guessed: that of an empty mask tells a negative case.
Json inputs_json(const InputHashes& inputs, Json hash, const Split& split) {
  Json hashes{{"sha256", std::move(hash)}};
  if (split.is_private()) return hashes;
  Json& files = hashes["files"] = Json::array();
  for (const auto& [key, hash] : inputs.files) files.push_back({{"key", key}, {"sha256", hash}});
  return hashes;
}

Json scores_json(const Json& analysed, const Evidence& evidence) {
  const bool is_private = evidence.split.is_private();
  Json scores = Json::array();
  for (const Json& score : analysed.at("scores")) {
    if (score.at("subgroup") != "all" || (is_private && score.at("class") != kAllClasses)) continue;
    scores.push_back(fields_of(score, {"class", "metric", "value", "low", "high"}));
    // The cases behind sensitivity are the positive ones, however few.
    if (!is_private) scores.back()["n"] = score.at("n");
  }
  return is_private ? publishable(scores, evidence.benchmark->hosting.privacy) : scores;
}

Json task_json(const TaskEvidence& task, const Evidence& evidence, bool keyed) {
  const auto shown = [&](std::string_view purpose, const std::string& hash) {
    return text_or_null(keyed ? evidence.key.hash(purpose, hash) : hash);
  };
  Json runs = Json::array();
  for (const RunEvidence& run : task.runs) {
    runs.push_back(inputs_json(run.inputs, shown("prediction", run.inputs.sha256), evidence.split));
  }
  return {{"id", task.task->id},
          {"reference",
           inputs_json(task.reference, shown("reference", task.reference.sha256), evidence.split)},
          {"metadata_sha256", shown("metadata", task.metadata_sha256)},
          {"runs", std::move(runs)}};
}

Json combined_json(const Json& analysis) {
  Json scores = analysis.at("categories");
  if (!analysis.at("overall").is_null()) scores.push_back(analysis.at("overall"));
  for (Json& score : scores) score = fields_of(score, {"id", "value", "low", "high"});
  return scores;
}

}  // namespace

Json receipt_json(const Evidence& evidence, const Json& analysis) {
  const Benchmark& benchmark = *evidence.benchmark;
  Json tasks = receipt_inputs(evidence, evidence.split.is_private());
  for (std::size_t at = 0; at < tasks.size(); ++at) {
    tasks[at]["scores"] = scores_json(analysis.at("tasks").at(at), evidence);
  }
  Json receipt{{"format", kReceiptFormat},
               {"version", 1},
               {"evaluator", version()},
               {"benchmark", benchmark.id},
               {"release", benchmark.release},
               {"definition_sha256", benchmark.sha256},
               {"split", evidence.split.id},
               {"draws", benchmark.statistics.draws},
               {"combined", evidence.split.is_private() ? Json::array() : combined_json(analysis)},
               {"tasks", std::move(tasks)}};
  if (evidence.split.is_private()) receipt["key_id"] = text_or_null(evidence.key.id());
  receipt["sha256"] = hash_of(receipt);
  return receipt;
}

Json receipt_inputs(const Evidence& evidence, bool keyed) {
  Json tasks = Json::array();
  for (const TaskEvidence& task : evidence.tasks) tasks.push_back(task_json(task, evidence, keyed));
  return tasks;
}

Json read_receipt(const File& file) {
  Json receipt = read_json(file);
  require_format(receipt, kReceiptFormat, 1, file.name);
  if (receipt.value("sha256", Json()) == hash_of(receipt)) return receipt;
  fail({.code = "receipt-edited",
        .file = file.name,
        .message = "The receipt does not match its own hash: it was edited.",
        .remedy = "Use the receipt as it was written."});
}

}  // namespace voxtally
