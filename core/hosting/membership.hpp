// Who was in which subgroup of a private split, release by release. Figures of two releases can be
// subtracted, so each is published with the earlier ones in view. The file stays private.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "hosting/folder.hpp"
#include "metrics/cohort.hpp"
#include "stats/draws.hpp"

namespace voxtally {

using GroupRows = std::map<std::string, stats::Rows>;

struct Membership {
  std::string release{};
  std::string task{};
  /// Ascending.
  std::vector<std::string> case_ids{};
  std::vector<std::string> patients{};
  /// By id: the task's subgroups and sites. Empty also where they are not known.
  GroupRows groups{};
  /// The same with a group for each spelling, or empty where that makes no difference.
  GroupRows as_spelled{};
};

Membership membership_of(const std::string& release, const Task& task, const Cohort& cohort);

/// The id of a site, as a subgroup.
std::string site_id(const Task& task, const std::string& site);

/// Within the private folder.
std::string memberships_path(const Split& split);

/// Oldest first. Empty where there is no file.
std::vector<Membership> read_memberships(const BenchmarkFolder& folder, const Split& split);
std::string memberships_json(std::span<const Membership> memberships);

/// The rows of `from` whose cases `other` lacks.
stats::Rows rows_only_in(const Membership& from, const Membership& other);

}  // namespace voxtally
