#include "base/format.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "base/text.hpp"

namespace voxtally {

std::string format_erased(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

std::string format_real(double value) {
  if (std::isnan(value)) return "";
  std::array<char, 24> digits{};
  // Adding zero turns -0 into 0.
  const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0,
                                     std::chars_format::general, 10);
  return {digits.data(), written.ptr};
}

double rounded_for_output(double value) { return parse_real(format_real(value)).value_or(value); }

std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view plural = noun.ends_with('s') ? "es" : "s";
  return formatted("{} {}{}", count, noun, count == 1 ? "" : plural);
}

}  // namespace voxtally
