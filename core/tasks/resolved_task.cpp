#include "tasks/resolved_task.hpp"

#include "tasks/registry.hpp"

namespace voxtally {

ResolvedTask::ResolvedTask(const TaskSpec& declared)
    : TaskSpec(declared), scored_classes(class_names()) {
  origins_["classes"] = classes.empty() ? Origin::kDefault : Origin::kDeclared;
  for (const OptionSpec& option : task_kind(kind).options) {
    const bool usual = options.values.at(option.name) == option.default_value;
    origins_[option.name] = usual ? Origin::kDefault : Origin::kDeclared;
  }
  for (const Metric& metric : named_metrics(declared, metrics)) {
    for (const Measurement needed : metric.needs) first_to_need_.try_emplace(needed, metric.id);
  }
}

void ResolvedTask::settle(const std::string& option, OptionValue value) {
  if (origin(option) == Origin::kDeclared) return;
  options.values[option] = std::move(value);
  origins_[option] = Origin::kFiles;
}

void ResolvedTask::settle_classes(std::vector<std::string> names) {
  if (origin("classes") == Origin::kDeclared) return;
  scored_classes = std::move(names);
  origins_["classes"] = Origin::kFiles;
}

bool ResolvedTask::needs(Measurement measurement) const {
  return metrics.empty() || first_to_need_.contains(measurement);
}

const std::string* ResolvedTask::listed_for(Measurement measurement) const {
  const auto found = first_to_need_.find(measurement);
  return found == first_to_need_.end() ? nullptr : &found->second;
}

}  // namespace voxtally
