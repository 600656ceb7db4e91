// One submission's scores, for a person at a terminal.
#pragma once

#include "evaluation/evidence.hpp"
#include "io/tables/json.hpp"

namespace voxtally {

void print_scores(const Evidence& evidence, const Json& analysis);

}  // namespace voxtally
