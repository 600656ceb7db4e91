#include "base/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <tuple>

#include "base/format.hpp"

namespace voxtally {
namespace {

char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::string_view without_plus(std::string_view value) {
  return value.starts_with('+') && !value.starts_with("+-") ? value.substr(1) : value;
}

}  // namespace

bool has_word(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != list.npos;
}

std::string_view trim(std::string_view value) {
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!value.empty() && is_space(value.front())) value.remove_prefix(1);
  while (!value.empty() && is_space(value.back())) value.remove_suffix(1);
  return value;
}

std::string_view without_leading_zeros(std::string_view id) {
  while (id.size() > 1 && id.front() == '0') id.remove_prefix(1);
  return id;
}

std::string to_lower(std::string_view value) {
  std::string lowered(value);
  std::ranges::transform(lowered, lowered.begin(), lower_letter);
  return lowered;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

std::vector<std::string_view> split(std::string_view value, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; value.remove_prefix(end + 1)) {
    end = value.find(separator);
    parts.push_back(value.substr(0, end));
  }
  return parts;
}

std::string join(std::span<const std::string> values, std::string_view separator) {
  std::string joined;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index > 0) joined += separator;
    joined += values[index];
  }
  return joined;
}

std::string list_some(std::span<const std::string> values, std::size_t most) {
  if (values.size() <= most) return join(values, ", ");
  return formatted("{} and {} more", join(values.first(most), ", "), values.size() - most);
}

std::optional<double> parse_real(std::string_view value) {
  value = without_plus(value);
  double number = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, status] = fast_float::from_chars(value.data(), end, number);
  // A probability of 1e-400 is out of range, and zero is the right reading of it.
  const bool underflow = status == std::errc::result_out_of_range && number == 0;
  if ((status != std::errc() && !underflow) || stop != end) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view value) {
  value = without_plus(value);
  std::int64_t number = 0;
  const char* const end = value.data() + value.size();
  const auto [stop, status] = std::from_chars(value.data(), end, number);
  if (status != std::errc() || stop != end) return std::nullopt;
  return number;
}

std::vector<std::size_t> ascending_order(std::span<const std::string_view> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return values[index]; });
  return order;
}

bool numbers_first(std::string_view left, std::string_view right) {
  const auto key = [](std::string_view name) {
    const auto number = parse_integer(name);
    return std::tuple(!number.has_value(), number.value_or(0), name);
  };
  return key(left) < key(right);
}

}  // namespace voxtally
