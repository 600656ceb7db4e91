// A receipt binds scores to the hashes of what they were computed from. It holds no path or time,
// so the browser and the command line write the same bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace voxtally {

struct ReceiptInputs {
  /// On a private split it is keyed, or empty where there is no key.
  std::string sha256{};
  /// None on a private split: the hash of an empty mask would tell a negative case.
  std::optional<std::vector<FileHash>> files{};

  bool operator==(const ReceiptInputs&) const = default;
};

struct ReceiptScore {
  /// A composite score has an id, and any other a class and a metric.
  std::string id{};
  std::string class_name{};
  std::string metric{};
  double value = kUndefined;
  stats::Interval interval{};
  /// None on a private split: the cases behind sensitivity are the positive ones, however few.
  std::optional<std::size_t> n{};
};

struct ReceiptTask {
  std::string id{};
  ReceiptInputs reference{};
  std::string metadata_sha256{};
  std::vector<ReceiptInputs> runs{};
  std::vector<ReceiptScore> scores{};
};

struct Receipt {
  std::string evaluator{};
  std::string benchmark{};
  std::string release{};
  std::string definition_sha256{};
  std::string split{};
  int draws = 0;
  std::vector<ReceiptScore> combined{};
  std::vector<ReceiptTask> tasks{};
  /// None where the hashes are plain, and empty where a private split has no key.
  std::optional<std::string> key_id{};
  /// Of all the rest.
  std::string sha256{};
};

/// A task's hashes without scores, for which the evaluation needs no tables. With no `key` they
/// are plain, which on a private split is for comparing and never for publishing.
ReceiptTask receipt_inputs(const Evaluation& evaluation, const Model& model, const Split& split,
                           const SecretKey* key);

struct ScoredTask {
  const Evaluation* evaluation = nullptr;
  const Model* model = nullptr;
  const ModelScores* scores = nullptr;
};

/// On a private split it has rounded aggregates only.
Receipt make_receipt(const Benchmark& benchmark, const Split& split, const SecretKey& key,
                     std::span<const ScoredTask> tasks,
                     std::span<const CompositeScore> composites = {});
Receipt make_receipt(const SplitEvaluation& evaluation, const Report& report);

std::string receipt_json(const Receipt& receipt);

/// Throws an Error where the file is no receipt, or does not match its own hash.
Receipt read_receipt(const File& file);

}  // namespace voxtally
