// What the statistics of several models are computed from. It owns none of what it points to.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluation/benchmark.hpp"
#include "metrics/case_table.hpp"
#include "metrics/cohort.hpp"

namespace voxtally {

/// One table a run; never empty.
using Runs = std::vector<const CaseTable*>;

struct Entrant {
  std::string id{};
  Runs runs{};
};

/// The models of one task on one split. All tables have the cohort's cases and the same classes.
struct TaskEntries {
  const Task* task = nullptr;
  const Cohort* cohort = nullptr;
  /// The patients of all tasks on this task's dataset, ascending: the units of the draws.
  std::span<const std::string> dataset_patients{};
  std::vector<Entrant> entrants{};
};

}  // namespace voxtally
