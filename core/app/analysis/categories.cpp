#include "app/analysis/categories.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/format.hpp"

namespace voxtally::stats {
namespace {

Estimate blended(const Blend& blend, const ScoresByTask& scores, const std::string& model) {
  std::vector<Estimate> means;
  std::vector<const Estimate*> members;
  for (const std::vector<std::string>& part : blend.parts) {
    members.clear();
    for (const std::string& task : part) members.push_back(&scores.at(task).by_model.at(model));
    means.push_back(mean_of_estimates(members));
  }
  members.clear();
  for (const Estimate& mean : means) members.push_back(&mean);
  return mean_of_estimates(members);
}

}  // namespace

std::vector<std::string> Blend::missing_tasks(const ScoresByTask& scores,
                                              const std::string& model) const {
  std::vector<std::string> missing;
  for (const std::vector<std::string>& part : parts) {
    for (const std::string& task : part) {
      const auto found = scores.find(task);
      const bool entered = found != scores.end() && found->second.by_model.contains(model);
      if (!entered && std::ranges::count(missing, task) == 0) missing.push_back(task);
    }
  }
  return missing;
}

TaskScores Blend::of(const ScoresByTask& scores) const {
  const TaskScores* first = nullptr;
  TaskScores result;
  for (const std::vector<std::string>& part : parts) {
    for (const std::string& task : part) {
      const auto found = scores.find(task);
      if (found == scores.end()) return {};
      if (first == nullptr) {
        first = &found->second;
        result = {first->better, first->patients};
      }
      result.patients = std::min(result.patients, found->second.patients);
      if (found->second.better == result.better) continue;
      fail({.code = "mixed-directions",
            .message = text("'{}' averages a metric in which higher is better with one in which "
                            "lower is better.",
                            id),
            .remedy = text("List another metric first in the task '{}'.", task)});
    }
  }
  if (first == nullptr) return {};
  for (const auto& [model, score] : first->by_model) {
    if (missing_tasks(scores, model).empty())
      result.by_model[model] = blended(*this, scores, model);
  }
  return result;
}

std::vector<Blend> category_blends(const Benchmark& benchmark) {
  std::vector<Blend> blends;
  for (const Category& category : benchmark.categories) {
    blends.push_back({category.id, category.title, {category.tasks}});
  }
  return blends;
}

std::optional<Blend> overall_blend(const Benchmark& benchmark) {
  if (!benchmark.overall) return std::nullopt;
  Blend blend{"overall", "Overall"};
  for (const Category& category : benchmark.categories) blend.parts.push_back(category.tasks);
  if (blend.parts.empty()) {
    for (const Task& task : benchmark.tasks) blend.parts.push_back({task.id});
  }
  return blend;
}

}  // namespace voxtally::stats
