// From the phases of one video's frames to its row of the case table.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>

#include "measure/sequence.hpp"
#include "metrics/case_table.hpp"
#include "tasks/resolved_task.hpp"

namespace voxtally::phase {

struct PhaseSet {
  /// Of every phase that a reference may have.
  std::map<Phase, std::string> names{};
  /// Those that a prediction may have. Any other is invented.
  std::set<Phase> real{};
};

/// Both have a phase for each scored frame.
CaseRow score_phases(const ResolvedTask& task, const PhaseSet& phases,
                     std::span<const Phase> reference, std::span<const Phase> prediction);

/// Every frame is wrong, and is a false segment of its own.
CaseRow worst_phase_scores(const PhaseSet& phases, std::span<const Phase> reference);

}  // namespace voxtally::phase
