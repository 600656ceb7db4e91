#include "evaluation/describe.hpp"

#include <nlohmann/json.hpp>

#include "base/sha256.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

Json option_json(const OptionValue& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

Json describe_options(const TaskKind& kind) {
  Json options = Json::array();
  for (const OptionSpec& option : kind.options) {
    options.push_back({{"name", option.name},
                       {"default", option_json(option.default_value)},
                       {"description", option.description},
                       {"choices", option.choices}});
  }
  return options;
}

}  // namespace

Json describe_kinds() {
  Json kinds = Json::array();
  for (const TaskKind& kind : task_kinds()) {
    kinds.push_back({{"id", kind.id},
                     {"title", kind.title},
                     {"options", describe_options(kind)},
                     {"metrics", describe_metrics(kind.metrics(default_spec(kind)))}});
  }
  return kinds;
}

Json describe_metrics(std::span<const Metric> metrics) {
  Json described = Json::array();
  for (const Metric& metric : metrics) {
    described.push_back({{"id", metric.id},
                         {"title", metric.title},
                         {"unit", metric.unit},
                         {"better", metric.better == Direction::kHigher ? "higher" : "lower"},
                         {"lowest", metric.lowest},
                         {"highest", metric.highest},
                         {"descriptive", metric.descriptive}});
  }
  return described;
}

Json describe_conventions(const TaskSpec& spec) {
  Json options = Json::object();
  for (const OptionSpec& option : task_kind(spec.kind).options) {
    options[option.name] = option_json(spec.options.values.at(option.name));
  }
  Json classes = Json::array();
  for (const ClassSpec& own : spec.classes) {
    Json entry{{"name", own.name}};
    if (own.tolerance_mm) entry["tolerance_mm"] = *own.tolerance_mm;
    if (own.threshold) entry["threshold"] = *own.threshold;
    if (entry.size() > 1) classes.push_back(std::move(entry));
  }
  return {{"missing", missing_policy_names()[static_cast<std::size_t>(spec.missing)]},
          {"options", std::move(options)},
          {"classes", std::move(classes)}};
}

std::string task_sha256(const TaskSpec& spec) {
  Json conventions = describe_conventions(spec);
  // Options at their defaults are left out, so that a later evaluator may offer more of them.
  const Json usual = describe_conventions(default_spec(task_kind(spec.kind)));
  for (const auto& option : usual.at("options").items()) {
    Json& options = conventions["options"];
    if (options[option.key()] == option.value()) options.erase(option.key());
  }
  Json rules = Json::array({spec.kind, spec.metrics, conventions});
  for (const ClassSpec& declared : spec.classes) {
    rules.push_back(
        Json::array({declared.name, declared.labels, declared.colours, declared.aliases}));
  }
  return sha256(rules.dump());
}

Json describe_problems(std::span<const Problem> problems) {
  Json described = Json::array();
  for (const Problem& problem : problems) {
    described.push_back({{"severity", severity_name(problem.severity)},
                         {"code", problem.code},
                         {"file", problem.file},
                         {"place", problem.place},
                         {"message", problem.message},
                         {"remedy", problem.remedy}});
  }
  return described;
}

}  // namespace voxtally
