// The evaluator's version, which results and receipts record.
#pragma once

#include <string_view>

namespace voxtally {

std::string_view version();

}  // namespace voxtally
