// Whether the predicted volumes of a run are the confidence maps that they were taken for.
#pragma once

#include <string>

#include "base/error.hpp"
#include "metrics/case_table.hpp"
#include "tasks/detection/lesions.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally::detection {

/// The map's candidates, with a note in `row` of what its values show. There are no `lesions` where
/// a run is only checked.
Candidates read_and_record(CaseRow& row, ConfidenceMap map, const Lesions* lesions);
void record_lesion_labels(CaseRow& row, std::span<const Label> labels);

/// Throws an Error, with the readings to choose from, where the maps of the side `name` look like
/// label maps, logits or raw probabilities. Label maps that are numbered as the references are get
/// the confidence 1 in the table.
void conclude_confidences(CaseTable& table, const TaskSpec& spec, const std::string& name,
                          Diagnostics& diagnostics);

}  // namespace voxtally::detection
