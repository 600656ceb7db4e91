// Suppressing the subgroups and cells of a ranking that rest on a handful of patients.
#pragma once

#include <cstddef>

#include "app/benchmark.hpp"
#include "app/json.hpp"

namespace voxtally {

/// Changes a `TaskRanking` in place. A subgroup with fewer patients loses its counts and scores,
/// and its name too unless that is public. A single score with fewer patients, positives or
/// negatives loses its figures. So do the further cells that would reveal them by subtraction.
/// The scores of the whole split over all classes stay.
void suppress_small_groups(Json& ranking, const Task& task, std::size_t least_patients);

}  // namespace voxtally
