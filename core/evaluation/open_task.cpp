#include "evaluation/open_task.hpp"

#include <utility>

#include "base/format.hpp"
#include "dataset/reader.hpp"
#include "evaluation/metadata.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

/// A reference table may hold the metadata columns itself.
std::optional<File> metadata_of(const TaskFiles& files, const Reference& reference) {
  if (files.metadata) return files.metadata;
  const bool one_table = reference.inputs.size() == 1 && reference.inputs.front().key == "table";
  return one_table ? std::optional(reference.inputs.front().file) : std::nullopt;
}

}  // namespace

TaskFiles find_task_files(const Source& data, const Task& task, const Split& split) {
  const auto declared = task.data.find(split.id);
  const TaskData paths = declared == task.data.end() ? TaskData{} : declared->second;
  const std::string folder = formatted("{}/{}/", split.id, task.id);

  TaskFiles files;
  files.reference = data.at(paths.reference.empty() ? folder + "reference" : paths.reference);
  if (files.reference.files.empty() && paths.reference.empty()) {
    files.reference = data.at(folder + "reference.csv");
  }
  const File* metadata =
      data.find(paths.metadata.empty() ? folder + "metadata.csv" : paths.metadata);
  if (metadata != nullptr) files.metadata = *metadata;
  return files;
}

OpenTask::OpenTask(const Task& definition, const Split& split, TaskFiles task_files,
                   Runtime& runtime)
    : task(definition),
      files(std::move(task_files)),
      context{task.spec, runtime.pool, runtime.diagnostics, !split.is_private()},
      reference(open_reference(files.reference, context)),
      cohort(read_cohort(task, reference->case_ids, metadata_of(files, *reference),
                         runtime.diagnostics, reference->frames)) {}

TaskEvidence OpenTask::evidence() const {
  TaskEvidence whole;
  HashQueue queue;
  begin_evidence(whole, queue);
  queue.run(context.pool);
  return whole;
}

void OpenTask::begin_evidence(TaskEvidence& evidence, HashQueue& queue) const {
  evidence.task = &task;
  evidence.cohort = cohort;
  queue.add(*reference, evidence.reference);
  if (files.metadata) queue.add(*files.metadata, evidence.metadata_sha256);
}

}  // namespace voxtally
