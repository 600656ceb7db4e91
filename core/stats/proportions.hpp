// Intervals and a test for shares of independent cases.
#pragma once

#include "metrics/metric.hpp"
#include "stats/estimate.hpp"

namespace voxtally::stats {

/// Wilson's score interval. Unlike a bootstrap, it keeps its width at 0 of n and n of n.
Interval wilson(Proportion share);

/// Newcombe's interval for the first share less the second, from their Wilson intervals.
Interval newcombe(Proportion first, Proportion second);

/// Fisher's exact test, two-sided: the chance of a table no likelier than the one seen.
double fisher(Proportion first, Proportion second);

}  // namespace voxtally::stats
