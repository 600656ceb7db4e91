#include "report/receipt.hpp"

#include "base/sha256.hpp"
#include "base/version.hpp"
#include "report/json.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kReceiptFormat = "voxtally-receipt";

/// Of the content as it reads back, so that spacing and line endings do not change it.
std::string hash_of(Json receipt) {
  receipt.erase("sha256");
  return sha256(dump_json(Json::parse(dump_json(receipt))));
}

}  // namespace

void fields(JsonFields& json, ReceiptInputs& inputs) {
  JSON_NULLABLE(inputs.sha256);
  JSON_OPTIONAL(inputs.files);
}

void fields(JsonFields& json, ReceiptScore& score) {
  JSON_OPTIONAL(score.id, score.class_name, score.metric);
  JSON_FIELDS(score.value, score.interval.low, score.interval.high);
  JSON_OPTIONAL(score.n);
}

void fields(JsonFields& json, ReceiptTask& task) {
  JSON_FIELDS(task.id, task.reference);
  JSON_NULLABLE(task.metadata_sha256);
  JSON_FIELDS(task.runs, task.scores);
}

void fields(JsonFields& json, Receipt& receipt) {
  json.format(kReceiptFormat, 1);
  JSON_FIELDS(receipt.evaluator, receipt.benchmark, receipt.release, receipt.definition_sha256,
              receipt.split, receipt.draws, receipt.combined, receipt.tasks);
  if (json.has("key_id", receipt.key_id.has_value())) {
    if (!receipt.key_id) receipt.key_id.emplace();
    json.member<JsonFields::kNullable>("key_id", *receipt.key_id);
  }
  JSON_FIELDS(receipt.sha256);
}

ReceiptTask receipt_inputs(const Evaluation& evaluation, const Model& model, const Split& split,
                           const SecretKey* key) {
  const auto shown = [&](std::string_view purpose, const InputHashes& inputs) {
    return ReceiptInputs{key != nullptr ? key->hash(purpose, inputs.sha256) : inputs.sha256,
                         split.is_private() ? std::nullopt : std::optional(inputs.files)};
  };
  ReceiptTask task{evaluation.task->id, shown("reference", evaluation.reference),
                   shown("metadata", {evaluation.metadata_sha256}).sha256};
  for (const ModelRun& run : model.runs) task.runs.push_back(shown("prediction", run.inputs));
  return task;
}

Receipt make_receipt(const Benchmark& benchmark, const Split& split, const SecretKey& key,
                     std::span<const ScoredTask> tasks,
                     std::span<const CompositeScore> composites) {
  Receipt receipt{std::string(version()), benchmark.id, benchmark.release,
                  benchmark.sha256,       split.id,     benchmark.statistics.draws};
  const Privacy& privacy = benchmark.hosting.privacy;
  for (const auto& [evaluation, model, scores] : tasks) {
    ReceiptTask& task = receipt.tasks.emplace_back(
        receipt_inputs(*evaluation, *model, split, split.is_private() ? &key : nullptr));
    for (const ScoreRow& row : scores->scores) {
      const auto& [low, high, withheld] = row.summary.interval;
      if (row.subgroup != kEveryone) break;
      if (!split.is_private()) {
        task.scores.push_back(
            {"", row.class_name, row.metric, row.summary.value, {low, high}, row.n});
      } else if (row.class_name == kAllClasses) {
        task.scores.push_back({"",
                               row.class_name,
                               row.metric,
                               privacy.round(row.summary.value),
                               {privacy.round(low), privacy.round(high)}});
      }
    }
  }
  for (const CompositeScore& score : composites) {
    if (split.is_private()) break;
    receipt.combined.push_back({score.id, "", "", score.summary.value, score.summary.interval});
  }
  if (split.is_private()) receipt.key_id = key.id();
  receipt.sha256 = hash_of(json_of(receipt));
  return receipt;
}

Receipt make_receipt(const SplitEvaluation& evaluation, const Report& report) {
  std::vector<ScoredTask> tasks;
  for (const Evaluation& task : evaluation.tasks) {
    tasks.push_back({&task, &task.models().front(), &report.tasks.at(tasks.size()).model});
  }
  return make_receipt(*evaluation.benchmark, evaluation.split, evaluation.key, tasks,
                      report.composites());
}

std::string receipt_json(const Receipt& receipt) { return dump_json(json_of(receipt)); }

Receipt read_receipt(const File& file) {
  const Json document = read_json(file);
  require_format(document, kReceiptFormat, 1, file.name);
  Problem problem{.code = "receipt-edited",
                  .file = file.name,
                  .message = "The receipt does not match its own hash: it was edited.",
                  .remedy = "Use the receipt as it was written."};
  if (document.value("sha256", Json()) != hash_of(document)) fail(problem);
  try {
    Receipt receipt;
    read_into(document, receipt);
    return receipt;
  } catch (const Json::exception&) {
    problem.code = "receipt-differs";
    problem.message = "A field of the receipt is missing or of the wrong type.";
    fail(problem);
  }
}

}  // namespace voxtally
