// What was measured of one submission on one split. Reports and boards are computed from it alone.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "evaluation/benchmark.hpp"
#include "evaluation/secret_key.hpp"
#include "metrics/case_table.hpp"
#include "metrics/cohort.hpp"

namespace voxtally {

struct InputHashes {
  /// Of the list below.
  std::string sha256{};
  /// (key, SHA-256 of the file as stored), ordered by key. See `Input`.
  std::vector<std::pair<std::string, std::string>> files{};
};

struct RunEvidence {
  /// The run's file or folder; empty where the submission has one run.
  std::string name{};
  CaseTable table{};
  InputHashes inputs{};
};

struct TaskEvidence {
  /// One of the benchmark's tasks.
  const Task* task = nullptr;
  Cohort cohort{};
  /// The patients of all tasks on this task's dataset, ascending: the units of the draws.
  std::vector<std::string> dataset_patients{};
  InputHashes reference{};
  /// Empty where there is no metadata.
  std::string metadata_sha256{};
  /// Never empty. All tables have the cohort's cases and the same classes.
  std::vector<RunEvidence> runs{};
};

struct Evidence {
  std::shared_ptr<const Benchmark> benchmark{};
  Split split{};
  /// The submitted tasks, in the benchmark's order.
  std::vector<TaskEvidence> tasks{};
  /// Of a private split that has been released.
  SecretKey key{};
};

}  // namespace voxtally
