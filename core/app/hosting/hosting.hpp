// The `hosting` block of a benchmark: the rules of its leaderboard and its held-out test.
#pragma once

#include "app/fields.hpp"

namespace voxtally {

struct Hosting {};

inline Hosting read_hosting(const Fields& /*fields*/) { return {}; }

}  // namespace voxtally
