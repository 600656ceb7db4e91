#include "tasks/task_spec.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace voxtally {

bool Options::flag(std::string_view name) const {
  return std::get<bool>(values.at(std::string(name)));
}

double Options::number(std::string_view name) const {
  return std::get<double>(values.at(std::string(name)));
}

const std::string& Options::word(std::string_view name) const {
  return std::get<std::string>(values.at(std::string(name)));
}

const std::vector<double>& Options::numbers(std::string_view name) const {
  return std::get<std::vector<double>>(values.at(std::string(name)));
}

std::vector<std::string> TaskSpec::class_names() const {
  std::vector<std::string> names(classes.size());
  std::ranges::transform(classes, names.begin(), &ClassSpec::name);
  return names;
}

const ClassSpec* TaskSpec::find_class(std::string_view name) const {
  const auto matches = [&](const std::string& other) { return equal_ignoring_case(name, other); };
  const auto found = std::ranges::find_if(classes, [&](const ClassSpec& candidate) {
    return matches(candidate.name) || std::ranges::any_of(candidate.aliases, matches);
  });
  return found == classes.end() ? nullptr : &*found;
}

bool TaskSpec::wants(std::string_view metric) const {
  return metrics.empty() || std::ranges::find(metrics, metric) != metrics.end();
}

}  // namespace voxtally
