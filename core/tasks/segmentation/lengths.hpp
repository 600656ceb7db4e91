// The unit of a set's distances, and the metrics that its grids allow.
#pragma once

#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "metrics/metric.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

/// Tallies of the cases whose reference has no spacing, and of those on sheared grids. They lie in
/// the case table, so that shards and caches keep them.
inline constexpr std::string_view kInPixels = "distances_in_pixels";
inline constexpr std::string_view kSheared = "no_distances_on_sheared_grid";

/// Gives distances their unit. Throws an Error where some cases are in pixels and others are not.
void set_length_units(const TaskSpec& spec, const CaseTable& table, std::vector<Metric>& metrics);

/// The task's metrics without those that need `measurement`, as a way out of a refusal.
Choice choice_without(Measurement measurement, const TaskSpec& spec);

}  // namespace voxtally
