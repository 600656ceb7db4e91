// Which phase a name or a number in a file stands for.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dataset/phase/timeline.hpp"
#include "measure/sequence.hpp"

namespace voxtally::phase {

/// The phases are the task's classes. With none declared they are those that the references spell,
/// and Cholec80's names equal the numbers 0 to 6.
class Vocabulary {
 public:
  Vocabulary(const TaskSpec& spec, const std::set<std::string>& reference_spellings);

  [[nodiscard]] std::vector<std::string> classes() const;
  /// Whether the phases' numbers tell their order, which relaxed boundaries need.
  [[nodiscard]] bool ordered() const { return origin_ != Origin::kNames; }

  /// The phase of each of the timeline's spellings. Where the classes are known to be complete, any
  /// other is an Error; otherwise it is a phase that no reference has, and a warning.
  [[nodiscard]] std::vector<Phase> phases_of(const Timeline& timeline,
                                             Diagnostics& diagnostics) const;
  /// Whether no reference has it. Outside a benchmark, where the references may be one video, that
  /// excuses a phase of Cholec80's.
  [[nodiscard]] bool is_invented(Phase phase) const { return !real_.contains(phase); }
  /// The class name of a phase, or `otherwise`.
  [[nodiscard]] std::string name_of(Phase phase, const std::string& otherwise = "") const;

 private:
  enum class Origin : std::uint8_t { kDeclared, kCholec80, kNumbers, kNames };

  void declare(const std::vector<ClassSpec>& classes);
  void infer(const std::set<std::string>& spellings);

  Origin origin_ = Origin::kDeclared;
  std::map<Phase, std::string> names_;
  std::map<std::string, Phase> by_key_;
  std::set<Phase> real_;
};

}  // namespace voxtally::phase
