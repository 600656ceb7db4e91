// Whether a table begins with a case, where its header should be.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace voxtally {

/// `second` is the next row, if there is one. `recurs` tells whether the first row's cell in a
/// column stands in that column again.
bool is_case_row(std::span<const std::string> first, std::span<const std::string_view> second,
                 const std::function<bool(std::size_t column)>& recurs);

}  // namespace voxtally
