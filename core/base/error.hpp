// Problems with the input: one description, one exception, and a collector that reports them all.
#pragma once

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace voxtally {

/// A note says how files were read, where they settled that themselves.
enum class Severity : std::uint8_t { kError, kWarning, kHint, kNote };

std::string_view severity_name(Severity severity);

/// One of several plausible readings. Each interface words how to pick it.
struct Choice {
  /// Completes "If ...", as in "255 is the background".
  std::string reading{};
  /// (name, value as typed). A name is an option of the task's kind, or a flag such as "--kind".
  std::vector<std::pair<std::string, std::string>> settings{};

  auto operator<=>(const Choice&) const = default;
};

struct Problem {
  /// Stable, in kebab case, and explained in docs/troubleshooting.md.
  std::string code{};
  std::string file{};
  /// "row 12" or "case a1"; empty where the whole file is meant.
  std::string place{};
  /// What was found and what was expected.
  std::string message{};
  std::string remedy{};
  Severity severity = Severity::kError;
  std::vector<Choice> choices{};

  auto operator<=>(const Problem&) const = default;
};

/// "file: place: message remedy choices", leaving out what is empty.
std::string describe(const Problem& problem);

/// Input that cannot be used. Holds at least one problem of severity error.
class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem);
  explicit Error(std::vector<Problem> problems);

  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

 private:
  std::vector<Problem> problems_;
};

[[noreturn]] void fail(Problem problem);

/// Collects problems from any thread, so that a user sees all of them in one go.
class Diagnostics {
 public:
  void add(Problem problem);
  void add(const Error& error);
  void warn(Problem problem);
  void hint(Problem problem);
  void note(Problem problem);

  /// Runs `action` and records the Error that it throws, if any. True where it succeeded.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      add(error);
      return false;
    }
  }

  [[nodiscard]] bool has_errors() const;
  /// Errors first, without repeats, in an order that does not depend on threads.
  [[nodiscard]] std::vector<Problem> problems() const;
  /// Throws an Error with all problems, warnings and hints too, if any is an error.
  void throw_if_errors() const;

 private:
  mutable std::mutex mutex_;
  std::vector<Problem> problems_;
};

}  // namespace voxtally
