// A ranking for a person at a terminal: the table, then what would change its winner.
#pragma once

#include "io/tables/json.hpp"

namespace voxtally {

/// `ranking` is what `rank_imported` gave.
void print_ranking(const Json& ranking);

}  // namespace voxtally
