// A task as it is scored: what was declared, the defaults, and what the references settle.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "metrics/metric.hpp"
#include "tasks/task_spec.hpp"

namespace voxtally {

enum class Origin : std::uint8_t { kDefault, kDeclared, kFiles };

class ResolvedTask : public TaskSpec {
 public:
  /// Throws an Error where the kind or a listed metric is unknown.
  explicit ResolvedTask(const TaskSpec& declared);

  /// Of an option, or of "classes". An option that is declared with its default value is a default.
  [[nodiscard]] Origin origin(const std::string& setting) const { return origins_.at(setting); }
  /// These record what the files show. A declared setting stays.
  void settle(const std::string& option, OptionValue value);
  void settle_classes(std::vector<std::string> names);

  /// Whether a listed metric needs it. With none listed, everything is measured.
  [[nodiscard]] bool needs(Measurement measurement) const;
  /// The id of the first listed metric that needs it, or null.
  [[nodiscard]] const std::string* listed_for(Measurement measurement) const;

  /// In the order of results. Label maps that nobody declared add theirs as they are decoded.
  std::vector<std::string> scored_classes;

 private:
  std::map<std::string, Origin> origins_;
  std::map<Measurement, std::string> first_to_need_;
};

}  // namespace voxtally
