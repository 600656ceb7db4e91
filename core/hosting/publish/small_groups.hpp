// Taking out of a ranking the subgroups and classes that may not be published, and keeping a record
// of those that were.
#pragma once

#include <vector>

#include "hosting/publish/disclosure.hpp"

namespace voxtally {

inline bool is_shown(const ScoreRow* score) { return score != nullptr && !score->suppressed; }

/// A subgroup whose size is withheld loses its counts and scores, and its name too unless that is
/// public. Any other score that is withheld loses its figures. The scores of the whole split over
/// all classes stay.
void suppress_small_groups(TaskRanking& ranking, const Task& task, const Disclosure& disclosure,
                           std::size_t least_patients);

/// What a leaderboard shows of private subgroups, and what it says that earlier ones did.
std::vector<ShownGroups> shown_groups(const Leaderboard& leaderboard, const Benchmark& benchmark);

}  // namespace voxtally
