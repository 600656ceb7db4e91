#include "hosting/membership.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "io/tables/fields.hpp"
#include "stats/groups.hpp"

namespace voxtally {
namespace {

constexpr std::string_view kMembershipFormat = "voxtally-subgroups";

Membership read_membership(const Fields& fields) {
  Membership read{fields.string("release"), fields.string("task"), fields.strings("case_ids"),
                  fields.strings("patients")};
  if (read.patients.size() != read.case_ids.size() || !std::ranges::is_sorted(read.case_ids)) {
    fields.reject("case_ids", "The cases were edited.", "Restore the file.");
  }
  for (const auto& [key, groups] :
       {std::pair("groups", &read.groups), {"as_spelled", &read.as_spelled}}) {
    for (const Fields& group : fields.objects(key)) {
      const auto rows = group.numbers("rows", 0, static_cast<double>(read.case_ids.size()) - 1);
      (*groups)[group.string("id")].assign(rows.begin(), rows.end());
    }
  }
  return read;
}

GroupRows group_rows(const Task& task, const Cohort& cohort, stats::Spellings spellings) {
  std::vector<stats::Grouping> groupings = stats::group_cases(cohort, task.subgroups, spellings);
  if (!task.site.empty())
    groupings.push_back(stats::group_by(cohort, task.site, task.subgroups, spellings));
  GroupRows groups;
  for (stats::Grouping& grouping : groupings) {
    for (stats::Group& group : grouping.groups) {
      groups[stats::group_id(grouping.columns, group.values)] = std::move(group.rows);
    }
  }
  return groups;
}

Json group_list(const GroupRows& groups) {
  Json list = Json::array();
  for (const auto& [id, rows] : groups) list.push_back({{"id", id}, {"rows", rows}});
  return list;
}

}  // namespace

Membership membership_of(const std::string& release, const Task& task, const Cohort& cohort) {
  Membership membership{release, task.id, cohort.case_ids, cohort.patients,
                        group_rows(task, cohort, stats::Spellings::kUnified)};
  // Spellings that make too many groups cannot have been on any board.
  Diagnostics().attempt(
      [&] { membership.as_spelled = group_rows(task, cohort, stats::Spellings::kApart); });
  if (membership.as_spelled == membership.groups) membership.as_spelled.clear();
  return membership;
}

std::string site_id(const Task& task, const std::string& site) {
  return stats::group_id({&task.site, 1}, {&site, 1});
}

std::string memberships_path(const Split& split) { return split.id + "/subgroups.json"; }

std::vector<Membership> read_memberships(const BenchmarkFolder& folder, const Split& split) {
  const File* file = folder.private_files.find(memberships_path(split));
  if (file == nullptr) return {};
  const Json document = read_json(*file);
  require_format(document, kMembershipFormat, 1, file->name);
  Diagnostics problems;
  std::vector<Membership> memberships;
  for (const Fields& fields : Fields(document, file->name, problems).objects("releases")) {
    memberships.push_back(read_membership(fields));
  }
  problems.throw_if_errors();
  return memberships;
}

std::string memberships_json(std::span<const Membership> memberships) {
  Json list = Json::array();
  for (const Membership& one : memberships) {
    list.push_back({{"release", one.release},
                    {"task", one.task},
                    {"case_ids", one.case_ids},
                    {"patients", one.patients},
                    {"groups", group_list(one.groups)}});
    if (!one.as_spelled.empty()) list.back()["as_spelled"] = group_list(one.as_spelled);
  }
  return dump_json({{"format", kMembershipFormat}, {"version", 1}, {"releases", std::move(list)}});
}

stats::Rows rows_only_in(const Membership& from, const Membership& other) {
  stats::Rows rows;
  for (std::uint32_t row = 0; row < from.case_ids.size(); ++row) {
    if (!std::ranges::binary_search(other.case_ids, from.case_ids[row])) rows.push_back(row);
  }
  return rows;
}

}  // namespace voxtally
