#include "hosting/publish/small_groups.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/format.hpp"
#include "io/tables/json_items.hpp"
#include "metrics/case_table.hpp"
#include "stats/groups.hpp"

namespace voxtally {
namespace {

/// (column, value) pairs, which say who belongs to a group.
using Parts = std::set<std::pair<std::string, std::string>>;

Parts parts_of(const Json& subgroup) {
  Parts parts;
  for (const Json& part : subgroup.at("parts")) parts.emplace(part.at("column"), part.at("value"));
  return parts;
}

void blank(Json& score) {
  score = {{"subgroup", score["subgroup"]},
           {"class", score["class"]},
           {"metric", score["metric"]},
           {"suppressed", true},
           {"value", nullptr},
           {"low", nullptr},
           {"high", nullptr}};
}

void suppress_scores(Json& scores, const Disclosure& disclosure, std::size_t class_count,
                     std::size_t least_patients) {
  const auto is_hidden_class = [&](const Json& score) {
    return score.at("class") != kAllClasses &&
           disclosure.hidden_classes.contains(score.at("class"));
  };
  remove_items(scores, [&](const Json& score) {
    // The scores of a lone class are those over all classes, so they cannot be called withheld.
    if (class_count == 1 && is_hidden_class(score)) return true;
    return score.at("subgroup") != "all" && !disclosure.sizes.contains(score.at("subgroup"));
  });
  for (Json& score : scores) {
    const bool of_everyone = score.at("subgroup") == "all";
    if (of_everyone && score.at("class") == kAllClasses) continue;
    // Where the references have nothing, a score rests on an entry's false positives alone.
    const bool rests_on_few = score.at("patients") > 0 && score.at("patients") < least_patients;
    if (rests_on_few || is_hidden_class(score) ||
        !(of_everyone || disclosure.scores.contains(score.at("subgroup")))) {
      blank(score);
    }
  }
}

/// The cases behind sensitivity or specificity would count a rare class's positives.
void withhold_counts(Json& model) {
  for (const char* list : {"scores", "failures"}) {
    for (Json& item : model.at(list)) {
      if (item.at("class") != kAllClasses || item.value("subgroup", "all") != "all") continue;
      item["n"] = item["patients"] = nullptr;
    }
  }
}

/// Whether the definition names the value, as a bin or as what a spelling stands for.
bool is_declared(const Task& task, const std::string& column, const std::string& value) {
  const auto spec = std::ranges::find(task.subgroups, column, &SubgroupSpec::column);
  if (value == stats::kUnknown) return true;
  if (spec == task.subgroups.end()) return false;
  return !spec->bins.empty() ||
         std::ranges::any_of(spec->map, [&](const auto& spelt) { return spelt.second == value; });
}

Json listed_groups(const Json& subgroups, const Disclosure& disclosure, const Task& task,
                   std::size_t least_patients) {
  Parts common;
  for (const Json& subgroup : subgroups) {
    if (subgroup.at("patients") >= least_patients) common.merge(parts_of(subgroup));
  }
  const auto is_public = [&](const Parts::value_type& part) {
    return common.contains(part) || is_declared(task, part.first, part.second);
  };
  Json listed = Json::array();
  std::map<std::string, Json> nameless;
  for (Json group : subgroups) {
    const bool hidden = !disclosure.sizes.contains(group.at("id"));
    if (hidden) {
      group.update(
          {{"cases", nullptr}, {"patients", nullptr}, {"too_small", true}, {"suppressed", true}});
    }
    if (!hidden || std::ranges::all_of(parts_of(group), is_public)) {
      listed.push_back(std::move(group));
      continue;
    }
    // Its place in the list would hint at its name, so it goes last.
    const std::string attribute = group.at("attribute");
    group.update(
        {{"id", formatted("{}=(other)", attribute)}, {"value", "other"}, {"parts", Json::array()}});
    nameless[attribute] = std::move(group);
  }
  for (auto& [attribute, group] : nameless) listed.push_back(std::move(group));
  return listed;
}

void add_shown(const Json& ranking, const Task* task, ShownGroups& shown) {
  for (const Json& model : ranking.at("models")) {
    for (const Json& score : model.at("scores")) {
      if (score.at("subgroup") != "all" && !score.contains("suppressed"))
        shown.scores.emplace(score.value("subgroup", ""));
    }
  }
  for (const Json& group : ranking.at("subgroups")) {
    const std::string id = group.at("id");
    if (!group.contains("suppressed")) shown.sizes.insert(id);
    if (!shown.scores.contains(id) && !group.at("parts").empty()) shown.suppressed.insert(id);
  }
  for (const Json& site : ranking.at("without_site")) {
    if (task != nullptr) shown.sizes.insert(site_id(*task, site.at("site")));
  }
}

}  // namespace

void suppress_small_groups(Json& ranking, const Task& task, const Disclosure& disclosure,
                           std::size_t least_patients) {
  for (Json& model : ranking.at("models")) {
    suppress_scores(model.at("scores"), disclosure, ranking.at("classes").size(), least_patients);
    if (!disclosure.hidden_classes.empty()) withhold_counts(model);
  }
  ranking["subgroups"] = listed_groups(ranking.at("subgroups"), disclosure, task, least_patients);
  remove_items(ranking.at("without_site"), [&](const Json& site) {
    return !disclosure.sizes.contains(site_id(task, site.at("site")));
  });
}

std::vector<ShownGroups> shown_groups(const Json& leaderboard, const Benchmark& benchmark) {
  std::vector<ShownGroups> history;
  if (!leaderboard.contains("benchmark")) return history;
  for (const Json& item : leaderboard.value("shown_groups", Json::array())) {
    history.push_back({item.at("release"), item.at("split"), item.at("task"), item.at("sizes"),
                       item.at("scores"), item.at("suppressed")});
  }
  const std::string release = leaderboard.at("benchmark").at("release");
  for (const Json& split : leaderboard.at("splits")) {
    if (split.at("visibility") != "private") continue;
    for (const Json& board : split.at("boards")) {
      for (const Json& ranking : board.at("tasks")) {
        const ShownGroups key{release, split.at("id"), ranking.at("id")};
        auto own = std::ranges::find_if(history, [&](const ShownGroups& one) {
          return one.release == key.release && one.split == key.split && one.task == key.task;
        });
        if (own == history.end()) own = history.insert(own, key);
        add_shown(ranking, benchmark.find_task(key.task), *own);
      }
    }
  }
  return history;
}

Json shown_groups_json(std::span<const ShownGroups> history) {
  Json list = Json::array();
  for (const ShownGroups& shown : history) {
    list.push_back({{"release", shown.release},
                    {"split", shown.split},
                    {"task", shown.task},
                    {"sizes", shown.sizes},
                    {"scores", shown.scores},
                    {"suppressed", shown.suppressed}});
  }
  return list;
}

}  // namespace voxtally
