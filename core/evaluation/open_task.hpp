// One task's references on one split, ready to score any number of runs.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "dataset/reader.hpp"
#include "evaluation/benchmark.hpp"
#include "evaluation/evaluation.hpp"

namespace voxtally {

/// Called after each case, from any thread but never from two at once.
using Progress =
    std::function<void(std::size_t done, std::size_t total, const std::string& case_id)>;

/// What scoring runs on and reports to. It outlives all that is given it.
struct Runtime {
  ThreadPool& pool;
  Diagnostics& diagnostics;
  Progress progress{};
  /// In place of `open_source` for the paths that a user gives, where inputs may lie in memory.
  std::function<Source(const std::string& path)> open = [](const std::string& path) {
    return open_source(path);
  };
};

struct TaskFiles {
  /// Empty where the split does not have this task.
  Source reference{};
  std::optional<File> metadata{};
};

/// `data` is the folder that holds the split: the benchmark's own, or the private one.
TaskFiles find_task_files(const Source& data, const Task& task, const Split& split);

/// The reference's file, where all its cases are rows of one table. Otherwise null.
const File* reference_table(const Reference& reference);

/// Neither copied nor moved, since the reference points to the context.
struct OpenTask {
  /// Throws an Error with all that is wrong short of decoding cases.
  OpenTask(const Task& definition, const Split& split, TaskFiles task_files, Runtime& runtime);
  OpenTask(const OpenTask&) = delete;
  OpenTask& operator=(const OpenTask&) = delete;

  /// With the hashes of the references, and no model yet.
  [[nodiscard]] Evaluation begin_evaluation(std::vector<std::string> dataset_patients) const;

  const Task& task;
  TaskFiles files;
  TaskContext context;
  std::unique_ptr<Reference> reference;
  Cohort cohort;
};

using OpenTasks = std::vector<std::unique_ptr<OpenTask>>;

/// The patients of all the tasks on `dataset`, ascending.
std::vector<std::string> dataset_patients(const OpenTasks& tasks, std::string_view dataset);

InputHashes hash_inputs(const CaseIndex& side, ThreadPool& pool);

}  // namespace voxtally
