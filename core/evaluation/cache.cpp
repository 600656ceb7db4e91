#include "evaluation/cache.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/sha256.hpp"
#include "base/version.hpp"
#include "evaluation/conventions.hpp"
#include "evaluation/stored_tables.hpp"
#include "io/files/output.hpp"

namespace voxtally {
namespace {

constexpr std::size_t kCasesInPiece = 16;
constexpr std::size_t kMostPieces = 256;

/// A job, and the pieces of its table so far.
struct Work {
  RunJob* job;
  std::string key;
  std::vector<CaseTable> pieces{};
};

/// A task that reads one table is one piece, since reading it is most of its cost.
std::size_t piece_count(const Reference& reference) {
  const std::size_t files = std::min(reference.inputs.size(), reference.case_ids.size());
  return std::clamp<std::size_t>((files + kCasesInPiece - 1) / kCasesInPiece, 1, kMostPieces);
}

class PieceScorer {
 public:
  PieceScorer(const OpenTask& task, Shard piece, Cache& cache)
      : task_(task), piece_(piece), cache_(cache) {}

  /// A file that is absent or damaged is scored again.
  bool reuse(Work& work) {
    if (cache_.folder.empty()) return false;
    KeyedTables stored;
    Diagnostics().attempt([&] { stored = read_tables(open_source(path_of(work)).files.at(0)); });
    const auto found = stored.find(work.key);
    if (found == stored.end()) return false;
    cache_.reused += found->second.case_ids.size();
    keep(work, std::move(found->second));
    return true;
  }

  /// Where the runs fail together, each half is tried alone, to learn which are broken.
  void score(std::span<Work* const> works) {
    std::vector<const CaseIndex*> predictions;
    for (const Work* work : works) predictions.push_back(work->job->prediction);
    Diagnostics found;
    const TaskContext context{task_.task.spec, task_.context.pool, found};
    std::vector<CaseTable> tables = evaluate(*task_.reference, predictions, context, piece_);
    if (!found.has_errors()) {
      for (Problem& warning : found.problems()) task_.context.diagnostics.add(std::move(warning));
      for (std::size_t at = 0; at < works.size(); ++at) store(*works[at], std::move(tables[at]));
    } else if (blames_reference(found.problems())) {
      found.throw_if_errors();
    } else if (works.size() == 1) {
      works.front()->job->problems = found.problems();
    } else {
      score(works.first(works.size() / 2));
      score(works.subspan(works.size() / 2));
    }
  }

 private:
  [[nodiscard]] std::string path_of(const Work& work) const {
    return formatted("{}/{}-{}-of-{}.tables", cache_.folder, work.key, piece_.index + 1,
                     piece_.count);
  }

  [[nodiscard]] bool blames_reference(const std::vector<Problem>& problems) const {
    return std::ranges::any_of(task_.reference->inputs, [&](const Input& input) {
      return std::ranges::any_of(problems, [&](const Problem& problem) {
        return problem.severity == Severity::kError && problem.file == input.file.name;
      });
    });
  }

  void store(Work& work, CaseTable table) {
    cache_.scored += table.case_ids.size();
    KeyedTables stored;
    CaseTable& kept = stored[work.key] = std::move(table);
    if (!cache_.folder.empty()) write_atomically(path_of(work), encode_tables(stored));
    keep(work, std::move(kept));
  }

  void keep(Work& work, CaseTable table) const {
    if (!cache_.shard) work.pieces.push_back(std::move(table));
  }

  const OpenTask& task_;
  Shard piece_;
  Cache& cache_;
};

/// Before any decoding, and also for a run that is wholly in the cache.
void check_cases(const OpenTask& task, RunJob& job) {
  Diagnostics found;
  check_coverage(task.reference->case_ids, job.prediction->case_ids, job.prediction->name,
                 {task.task.spec, task.context.pool, found});
  if (found.has_errors()) {
    job.problems = found.problems();
    return;
  }
  for (Problem& warning : found.problems()) task.context.diagnostics.add(std::move(warning));
}

}  // namespace

std::string run_key(const Evaluation& evaluation, const ModelRun& run) {
  return sha256(formatted("{} {} {} {}", version(), task_sha256(evaluation.task->spec),
                          evaluation.reference.sha256, run.inputs.sha256));
}

void score_runs(const OpenTask& task, const Evaluation& evaluation, std::span<RunJob> jobs,
                Cache& cache) {
  std::vector<Work> works;
  for (RunJob& job : jobs) {
    check_cases(task, job);
    works.push_back({&job, run_key(evaluation, *job.run)});
  }
  const std::size_t pieces = cache.folder.empty() ? 1 : piece_count(*task.reference);
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    const std::size_t turn = cache.pieces_seen++;
    if (cache.shard && turn % cache.shard->count != cache.shard->index) continue;
    PieceScorer scorer(task, {piece, pieces}, cache);
    std::vector<Work*> pending;
    for (Work& work : works) {
      if (work.job->problems.empty() && !scorer.reuse(work)) pending.push_back(&work);
    }
    if (!pending.empty()) scorer.score(pending);
  }
  for (Work& work : works) {
    if (cache.shard || !work.job->problems.empty()) continue;
    work.job->run->table = pieces == 1
                               ? std::move(work.pieces.front())
                               : merge_tables(work.pieces, task.reference->task.scored_classes);
    work.pieces.clear();
    Diagnostics doubts;
    doubts.attempt([&] { task.reference->conclude(*work.job->prediction, work.job->run->table); });
    work.job->problems = doubts.problems();
  }
}

}  // namespace voxtally
