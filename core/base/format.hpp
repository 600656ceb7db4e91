// std::format behind one out-of-line call, which keeps its machinery out of every object file.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace voxtally {

std::string format_erased(std::string_view pattern, std::format_args arguments);

template <class... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern,
                      const Arguments&... arguments) {
  return format_erased(pattern.get(), std::make_format_args(arguments...));
}

/// Ten significant digits, as every result is printed. NaN, an undefined value, gives "".
std::string format_real(double value);

/// The number that `format_real` prints.
double rounded_for_output(double value);

/// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace voxtally
