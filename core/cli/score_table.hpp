// One submission's scores, for a person at a terminal.
#pragma once

#include "app/evidence.hpp"
#include "app/json.hpp"

namespace voxtally {

void print_scores(const Evidence& evidence, const Json& analysis);

}  // namespace voxtally
