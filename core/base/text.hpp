// Small text operations that do not depend on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace voxtally {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Each word of `list` has a space on both sides.
bool has_word(std::string_view list, std::string_view word);

std::string_view trim(std::string_view value);
/// The last digit stays, so that "000" gives "0".
std::string_view without_leading_zeros(std::string_view id);
std::string to_lower(std::string_view value);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::vector<std::string_view> split(std::string_view value, char separator);
std::string join(std::span<const std::string> values, std::string_view separator);

/// The first few values and how many more there are, for a message.
std::string list_some(std::span<const std::string> values, std::size_t most = 8);

/// Nothing unless all of `value` is one number.
std::optional<double> parse_real(std::string_view value);
std::optional<std::int64_t> parse_integer(std::string_view value);

/// The indices of `values` in ascending order of their bytes. Equal values keep their order.
std::vector<std::size_t> ascending_order(std::span<const std::string_view> values);

/// Whole numbers by value and before all other names, so that class 2 precedes class 10.
bool numbers_first(std::string_view left, std::string_view right);

}  // namespace voxtally
