#include "app/hosting/small_groups.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "app/hosting/json_items.hpp"
#include "base/format.hpp"
#include "model/case_table.hpp"
#include "stats/groups.hpp"
#include "stats/suppression.hpp"

namespace voxtally {
namespace {

using stats::CellRelations;
using stats::Partition;

/// (column, value) pairs, which say who belongs to a group.
using Parts = std::set<std::pair<std::string, std::string>>;

Parts parts_of(const Json& subgroup) {
  Parts parts;
  for (const Json& part : subgroup.at("parts")) parts.emplace(part.at("column"), part.at("value"));
  return parts;
}

/// All that is left of the parts when one or more are dropped.
std::set<Parts> wider_groups(const Parts& parts) {
  std::set<Parts> wider{{}};
  for (const auto& part : parts) {
    for (Parts subset : std::set(wider)) {
      subset.insert(part);
      wider.insert(std::move(subset));
    }
  }
  if (!parts.empty()) wider.erase(parts);
  return wider;
}

CellRelations relate(const Json& subgroups) {
  std::multimap<Parts, std::size_t> by_parts;
  for (std::size_t at = 0; at < subgroups.size(); ++at)
    by_parts.emplace(parts_of(subgroups[at]), at);
  std::map<std::pair<std::string, Parts>, Partition> partitions;
  CellRelations relations;
  for (std::size_t at = 0; at < subgroups.size(); ++at) {
    for (const Parts& wider : wider_groups(parts_of(subgroups[at]))) {
      partitions[{subgroups[at].at("attribute"), wider}].push_back(at);
      if (wider.empty()) continue;
      for (auto [whole, end] = by_parts.equal_range(wider); whole != end; ++whole) {
        relations.nested.emplace_back(whole->second, at);
      }
    }
  }
  for (auto& [key, partition] : partitions) relations.partitions.push_back(std::move(partition));
  return relations;
}

struct Groups {
  CellRelations relations;
  std::vector<bool> hidden;
  /// Everyone, "all", comes after the subgroups.
  std::map<std::string, std::size_t> positions;
};

Groups hide_groups(const Json& subgroups, std::size_t least_patients) {
  Groups groups{.relations = relate(subgroups), .positions = {{"all", subgroups.size()}}};
  std::vector<std::size_t> patients;
  for (const Json& subgroup : subgroups) {
    groups.positions[subgroup.at("id")] = patients.size();
    patients.push_back(subgroup.at("patients"));
    groups.hidden.push_back(patients.back() < least_patients);
  }
  groups.hidden =
      stats::protect_hidden_cells(groups.hidden, patients, groups.relations, least_patients);
  groups.hidden.push_back(false);
  return groups;
}

bool rests_on_few(const Json& score, std::size_t least_patients) {
  return std::ranges::any_of(std::array{"patients", "positives", "negatives"},
                             [&](const char* key) {
                               const std::size_t count = score.value(key, std::size_t{0});
                               return count > 0 && count < least_patients;
                             });
}

/// One model's scores on one metric: a layer for each class, with a cell for each group.
class ScoreTable {
 public:
  ScoreTable(const Groups& groups, std::span<Json* const> scores)
      : groups_(groups), layers_{{std::string(kAllClasses), 0}} {
    for (const Json* score : scores) layers_.try_emplace(score->at("class"), layers_.size());
    cells_.resize(layers_.size() * width());
    for (Json* score : scores) {
      cells_[layers_[score->at("class")] * width() + groups.positions.at(score->at("subgroup"))] =
          score;
    }
  }

  void suppress(std::size_t least_patients) {
    std::vector<bool> hidden(cells_.size());
    std::vector<std::size_t> patients(cells_.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (cells_[cell] == nullptr) continue;
      patients[cell] = cells_[cell]->at("patients");
      hidden[cell] = groups_.hidden[cell % width()] || rests_on_few(*cells_[cell], least_patients);
    }
    hidden = stats::protect_hidden_cells(hidden, patients, relations(), least_patients);
    const std::size_t headline = width() - 1;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
      if (hidden[cell] && cells_[cell] != nullptr && cell != headline) blank(*cells_[cell]);
    }
  }

 private:
  [[nodiscard]] std::size_t width() const { return groups_.hidden.size(); }

  [[nodiscard]] CellRelations relations() const {
    CellRelations all;
    for (std::size_t first = 0; first < cells_.size(); first += width()) {
      for (Partition partition : groups_.relations.partitions) {
        for (std::size_t& cell : partition) cell += first;
        all.partitions.push_back(std::move(partition));
      }
      for (const auto& [whole, part] : groups_.relations.nested) {
        all.nested.emplace_back(first + whole, first + part);
      }
    }
    // A group's classes make up its aggregate, and a lone class is its aggregate.
    for (std::size_t group = 0; group < width(); ++group) {
      Partition classes;
      for (std::size_t cell = group + width(); cell < cells_.size(); cell += width()) {
        classes.push_back(cell);
      }
      if (classes.size() == 1) all.nested.emplace_back(classes.front(), group);
      all.partitions.push_back(std::move(classes));
    }
    return all;
  }

  static void blank(Json& score) {
    score = {{"subgroup", score["subgroup"]},
             {"class", score["class"]},
             {"metric", score["metric"]},
             {"suppressed", true},
             {"value", nullptr},
             {"low", nullptr},
             {"high", nullptr}};
  }

  const Groups& groups_;
  std::map<std::string, std::size_t> layers_;
  std::vector<Json*> cells_;
};

void suppress_scores(Json& scores, const Groups& groups, std::size_t least_patients) {
  std::map<std::string, std::vector<Json*>> by_metric;
  for (Json& score : scores) by_metric[score.at("metric")].push_back(&score);
  for (const auto& [metric, cells] : by_metric) ScoreTable(groups, cells).suppress(least_patients);
  remove_items(scores, [&](const Json& score) {
    return groups.hidden[groups.positions.at(score.at("subgroup"))];
  });
}

/// Whether the definition names the value, as a bin or as what a spelling stands for.
bool is_declared(const Task& task, const std::string& column, const std::string& value) {
  const auto spec = std::ranges::find(task.subgroups, column, &SubgroupSpec::column);
  if (value == stats::kUnknown) return true;
  if (spec == task.subgroups.end()) return false;
  return !spec->bins.empty() ||
         std::ranges::any_of(spec->map, [&](const auto& spelt) { return spelt.second == value; });
}

Json listed_groups(const Json& subgroups, const Groups& groups, const Task& task,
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
  for (std::size_t at = 0; at < subgroups.size(); ++at) {
    Json group = subgroups[at];
    if (groups.hidden[at]) {
      group.update(
          {{"cases", nullptr}, {"patients", nullptr}, {"too_small", true}, {"suppressed", true}});
    }
    if (!groups.hidden[at] || std::ranges::all_of(parts_of(group), is_public)) {
      listed.push_back(std::move(group));
      continue;
    }
    // Its place in the list would hint at its name, so it goes last.
    const std::string attribute = group.at("attribute");
    group.update(
        {{"id", text("{}=(other)", attribute)}, {"value", "other"}, {"parts", Json::array()}});
    nameless[attribute] = std::move(group);
  }
  for (auto& [attribute, group] : nameless) listed.push_back(std::move(group));
  return listed;
}

}  // namespace

void suppress_small_groups(Json& ranking, const Task& task, std::size_t least_patients) {
  const Groups groups = hide_groups(ranking.at("subgroups"), least_patients);
  for (Json& model : ranking.at("models"))
    suppress_scores(model.at("scores"), groups, least_patients);
  ranking["subgroups"] = listed_groups(ranking.at("subgroups"), groups, task, least_patients);
}

}  // namespace voxtally
