// The fast path for the usual RLE cell.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace voxtally {

/// Numbers of one to eight digits with single spaces between them. Nothing for any other text.
std::optional<std::vector<std::int64_t>> parse_plain_numbers(std::string_view text);

}  // namespace voxtally
