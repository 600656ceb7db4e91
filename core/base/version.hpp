// The evaluator's version, which results and receipts record.
#pragma once

#include <string_view>

namespace voxtally {

/// Its receipts and boards are read by the rules under which it wrote them.
inline constexpr std::string_view kFirstVersion = "0.1.0";

std::string_view version();

}  // namespace voxtally
