// The pieces of JSON that reports and leaderboards share. See site/src/formats/analysis.ts.
#pragma once

#include <span>

#include "io/tables/json.hpp"
#include "report/analysis/model_scores.hpp"

namespace voxtally::stats {

/// Null where it is undefined.
Json number_json(double value);
Json interval_json(double value, const Interval& interval);
Json estimate_json(const Summary& summary);

/// Adds `scores`, `worst_groups` and `failures` to an object.
void add_model_json(Json& out, const Study& study, const ModelScores& model);

/// Adds `subgroups` and `group_tests`. `models` are those of the study's entrants.
void add_subgroups_json(Json& out, const Study& study, std::span<const ModelScores> models);

}  // namespace voxtally::stats
