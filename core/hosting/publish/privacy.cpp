#include "hosting/publish/privacy.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "hosting/publish/small_groups.hpp"
#include "io/tables/json_items.hpp"
#include "metrics/case_table.hpp"

namespace voxtally {
namespace {

// A statistic that is added elsewhere stays private until it is named here.
constexpr std::string_view kAllowedFields =
    // Estimates
    "value low high se undefined_draws runs values sd interval reason suppressed "
    // Scores and subgroups
    "scores subgroup class metric n patients cases classes gap test p p_holm subgroups id "
    "attribute parts column of too_small worst_groups searched failures worst_5_percent missed "
    "group_tests "
    // Rankings
    "models score statistic rank rank_low rank_high chance_first rank_shares tied_with_leader wins "
    "pairs difference better method winners winner_depends_on_method without_site site "
    "winner_depends_on_site coverage own_score own_rank metrics title unit lowest highest "
    // Changes between splits and tracks
    "inside outside inside_patients outside_patients change first second";

// The worst 5% of the patients are a group like any other.
constexpr std::size_t kPatientsPerTailPatient = 20;
constexpr int kLeastPValueDecimals = 3;

double power_of_ten(int exponent) {
  double power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

/// A p-value is cut off, so that it stays on its side of 0.05, but is never shown as zero.
double rounded(double value, std::string_view field, int decimals) {
  if (field == "p" || field == "p_holm") {
    const double scale = power_of_ten(std::max(decimals, kLeastPValueDecimals));
    return std::isnan(value) ? value : std::max(1.0, std::floor(value * scale)) / scale;
  }
  const double scale = power_of_ten(decimals);
  // Adding zero drops the sign of a negative zero, which would tell one more bit.
  return std::round(value * scale) / scale + 0.0;
}

Json filtered(const Json& value, std::string_view field, const Privacy& privacy) {
  static const std::vector<std::string_view> names = split(kAllowedFields, ' ');
  static const std::set<std::string_view> allowed(names.begin(), names.end());
  if (value.is_number_float()) return rounded(value.get<double>(), field, privacy.decimals);
  if (!value.is_structured()) return value;
  Json copy(value.type());
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (value.is_array()) {
      copy.push_back(filtered(*item, field, privacy));
    } else if (allowed.contains(item.key()) &&
               (item.key() != "runs" || item->at("values").size() <= privacy.most_runs_shown)) {
      copy[item.key()] = filtered(*item, item.key(), privacy);
    }
  }
  return copy;
}

/// A class that the definition does not name is known from the private references alone.
void keep_declared_classes(Json& ranking, const Task& task) {
  const auto undeclared = [&](const Json& name) {
    return name != kAllClasses && task.spec.find_class(name.get<std::string>()) == nullptr;
  };
  remove_items(ranking.at("classes"), undeclared);
  for (Json& model : ranking.at("models")) {
    for (const char* list : {"scores", "failures"}) {
      remove_items(model.at(list), [&](const Json& item) { return undeclared(item.at("class")); });
    }
  }
}

/// Worst groups and failures repeat cells of the scores, and follow their suppression.
void follow_suppression(Json& model, const Json& metric, const Privacy& privacy) {
  remove_items(model.at("worst_groups"), [&](const Json& worst) {
    return !is_shown(model, worst.at("subgroup"), kAllClasses, metric);
  });
  remove_items(model.at("failures"), [&](const Json& failure) {
    return !is_shown(model, "all", failure.at("class"), failure.at("metric"));
  });
  for (Json& failure : model.at("failures")) {
    if (failure.at("patients") >= kPatientsPerTailPatient * privacy.min_patients) continue;
    failure["worst_5_percent"] = {
        {"value", nullptr}, {"low", nullptr}, {"high", nullptr}, {"se", nullptr}};
  }
}

}  // namespace

bool is_shown(const Json& standing, const Json& subgroup, const Json& class_name,
              const Json& metric) {
  const Json& scores = standing.at("scores");
  return std::any_of(scores.begin(), scores.end(), [&](const Json& score) {
    return score.at("subgroup") == subgroup && score.at("class") == class_name &&
           score.at("metric") == metric && !score.contains("suppressed");
  });
}

Json publishable(const Json& statistics, const Privacy& privacy) {
  return filtered(statistics, "", privacy);
}

Json publishable_ranking(Json ranking, const Task& task, const Disclosure& disclosure,
                         const Privacy& privacy) {
  suppress_small_groups(ranking, task, disclosure, privacy.min_patients);
  keep_declared_classes(ranking, task);
  for (Json& model : ranking.at("models")) follow_suppression(model, ranking.at("metric"), privacy);
  ranking["group_tests"] = Json::array();
  return publishable(ranking, privacy);
}

}  // namespace voxtally
