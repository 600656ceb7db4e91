// A report in the terminal.
#pragma once

#include "report/report.hpp"

namespace voxtally {

void print_scores(const Report& report);

}  // namespace voxtally
