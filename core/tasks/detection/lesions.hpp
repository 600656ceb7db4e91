// One class in one scan: its lesions, a model's candidates, and which of them match.
#pragma once

#include <string>
#include <vector>

#include "image/mask.hpp"
#include "measure/components.hpp"
#include "metrics/case_table.hpp"
#include "tasks/case_view.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally::detection {

struct Lesion {
  double diameter_mm = 0;
  double volume_ml = 0;
  /// Empty where the task has no locations.
  std::string location{};
};

struct Lesions {
  std::string class_name{};
  Components parts{};
  /// One a part.
  std::vector<Lesion> each{};
};

Lesions find_lesions(std::string class_name, const Grid& grid, Region region);

struct Candidates {
  Components parts{};
  /// Each part's largest value.
  std::vector<double> confidences{};
};

Candidates find_candidates(ConfidenceMap map);
/// From a label map, in which all have the confidence 1.
Candidates find_candidates(const Grid& grid, Region region);

void add_outcomes(CaseRow& row, const TaskSpec& spec, const Grid& grid, const Lesions& lesions,
                  const Candidates& candidates);

/// Every lesion is missed, under as many false positives as fit in the grid, at top confidence.
void add_worst_outcomes(CaseRow& row, const TaskSpec& spec, const Grid& grid,
                        const Lesions& lesions);

/// Found lesions, missed lesions and false positives, each whole.
ClassOverlay overlay_of(const TaskSpec& spec, const Lesions& lesions, const Candidates& candidates);

}  // namespace voxtally::detection
