// A subcommand as data. Only main.cpp includes the parser, which is slow to compile.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"

namespace voxtally {

struct Argument {
  /// "--json" for a flag, "REFERENCE" for a positional argument.
  std::string name{};
  /// What help calls a flag's value, such as "FILE".
  std::string value_name{};
  std::string help{};
  /// Lives as long as the command's `run`. A flag that fills a list may repeat.
  std::variant<bool*, int*, std::optional<int>*, std::optional<double>*, std::string*,
               std::vector<std::string>*>
      target{};
  bool required = false;
  std::vector<std::string> choices{};
  /// The range of a number.
  double lowest = 0;
  double highest = 1e9;
};

struct Command {
  std::string name{};
  std::string summary{};
  std::vector<std::string> examples{};
  std::vector<Argument> arguments{};
  /// An Error that it throws, or an error that it records, gives exit status 1. All problems are
  /// printed when it ends.
  std::function<void(Diagnostics& diagnostics)> run{};
};

/// Flags that do not go together, or a value of the wrong form: exit status 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `--threads`, where 0 stands for one a processor.
Argument threads_argument(int& threads);
Argument bootstrap_argument(std::optional<int>& draws);
/// `--by`, whose values `parse_subgroup` reads.
Argument by_argument(std::vector<std::string>& by);

}  // namespace voxtally
