#include "base/error.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace voxtally {
namespace {

// Shorter places first, so that "row 9" precedes "row 10".
bool reads_before(const Problem& left, const Problem& right) {
  using Key =
      std::tuple<Severity, const std::string&, std::size_t, const std::string&, const Problem&>;
  return Key(left.severity, left.file, left.place.size(), left.place, left) <
         Key(right.severity, right.file, right.place.size(), right.place, right);
}

}  // namespace

std::string_view severity_name(Severity severity) {
  constexpr std::string_view kNames[] = {"error", "warning", "hint", "note"};
  return kNames[static_cast<std::size_t>(severity)];
}

std::string describe(const Problem& problem) {
  std::string line;
  if (!problem.file.empty()) line += problem.file + ": ";
  if (!problem.place.empty()) line += problem.place + ": ";
  line += problem.message;
  if (!problem.remedy.empty()) line += " " + problem.remedy;
  for (const Choice& choice : problem.choices) {
    line += " If " + choice.reading + ", set";
    for (const auto& [name, value] : choice.settings) {
      line += " " + name.substr(name.find_first_not_of('-')) + "=" + value;
    }
    line += '.';
  }
  return line;
}

Error::Error(Problem problem) : Error(std::vector<Problem>{std::move(problem)}) {}

Error::Error(std::vector<Problem> problems)
    : std::runtime_error(describe(problems.at(0))), problems_(std::move(problems)) {}

void fail(Problem problem) { throw Error(std::move(problem)); }

void Diagnostics::add(Problem problem) {
  const std::scoped_lock lock(mutex_);
  problems_.push_back(std::move(problem));
}

void Diagnostics::add(const Error& error) {
  for (const Problem& problem : error.problems()) add(problem);
}

void Diagnostics::warn(Problem problem) {
  problem.severity = Severity::kWarning;
  add(std::move(problem));
}

void Diagnostics::hint(Problem problem) {
  problem.severity = Severity::kHint;
  add(std::move(problem));
}

void Diagnostics::note(Problem problem) {
  problem.severity = Severity::kNote;
  add(std::move(problem));
}

bool Diagnostics::has_errors() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::find(problems_, Severity::kError, &Problem::severity) != problems_.end();
}

std::vector<Problem> Diagnostics::problems() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Problem> ordered = problems_;
  std::ranges::sort(ordered, reads_before);
  ordered.erase(std::ranges::unique(ordered).begin(), ordered.end());
  return ordered;
}

void Diagnostics::throw_if_errors() const {
  if (has_errors()) throw Error(problems());
}

}  // namespace voxtally
