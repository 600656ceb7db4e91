// From metadata to subgroups: by a column's values, by bins of a number, and by crossings.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/cohort.hpp"
#include "stats/draws.hpp"
#include "stats/settings.hpp"

namespace voxtally::stats {

/// The group of the cases whose value is blank.
inline constexpr std::string_view kUnknown = "unknown";
inline constexpr std::size_t kMostGroups = 1000;

struct Group {
  /// One for each column of its grouping.
  std::vector<std::string> values{};
  Rows rows{};
};

/// Every case is in exactly one group, and no group is empty.
struct Grouping {
  /// Several for a crossing.
  std::vector<std::string> columns{};
  /// Bins ascend, numbers come before names, and unknown is last.
  std::vector<Group> groups{};
};

/// "age × sex", from columns or from values.
std::string crossed_name(std::span<const std::string> parts);
/// "age=<40 & sex=F".
std::string group_id(std::span<const std::string> columns, std::span<const std::string> values);

/// Whether values that differ in letter case, or in how they say that they are missing, are one.
enum class Spellings : std::uint8_t { kUnified, kApart };

/// One grouping for each distinct entry. Throws an Error on a missing column, on text in a binned
/// column, and past `kMostGroups`.
std::vector<Grouping> group_cases(const Cohort& cohort, std::span<const SubgroupSpec> specs,
                                  Spellings spellings = Spellings::kUnified);

/// By one column, which is binned or mapped if one of `specs` says so.
Grouping group_by(const Cohort& cohort, const std::string& column,
                  std::span<const SubgroupSpec> specs, Spellings spellings = Spellings::kUnified);

}  // namespace voxtally::stats
