#include "stats/groups.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "stats/spellings.hpp"

namespace voxtally::stats {
namespace {

// A column as ordered levels, and each case's level.
struct Factor {
  std::vector<std::string> levels;
  std::vector<std::uint32_t> level_of_row;
};

// Bins are ordered by their number, and all else by name.
using Level = std::pair<std::size_t, std::string>;
constexpr std::size_t kLastPlace = static_cast<std::size_t>(-1);

// Null where the map does not name the value.
const std::string* meaning_of(const SubgroupSpec& spec, std::string_view value) {
  if (const auto found = spec.map.find(value); found != spec.map.end()) return &found->second;
  const std::string folded = folded_text(value);
  for (const auto& [spelling, meaning] : spec.map) {
    if (folded_text(spelling) == folded || folded_text(meaning) == folded) return &meaning;
  }
  return nullptr;
}

std::string bin_name(std::span<const double> edges, std::size_t bin) {
  if (bin == 0) return "<" + format_real(edges.front());
  if (bin == edges.size()) return format_real(edges.back()) + "+";
  return formatted("{} to <{}", format_real(edges[bin - 1]), format_real(edges[bin]));
}

Level level_of(const SubgroupSpec& spec, std::string_view spelling, const std::string& case_id) {
  const std::string* meaning = meaning_of(spec, spelling);
  std::string value(meaning != nullptr ? *meaning : spelling);
  if (value.empty() || equal_ignoring_case(value, kUnknown) ||
      (!spec.bins.empty() && is_missing_value(value))) {
    return {kLastPlace, std::string(kUnknown)};
  }
  if (spec.bins.empty()) return {0, value};
  std::ranges::replace(value, ',', '.');
  const std::optional<double> number = parse_real(value);
  if (!number || !std::isfinite(*number)) {
    fail({.code = "not-a-number",
          .place = "case " + case_id,
          .message = formatted("The metadata column '{}' is binned, but holds '{}'.", spec.column,
                               spelling),
          .remedy = "Write a number, leave the cell blank, or map the text to \"unknown\"."});
  }
  const std::size_t bin = std::ranges::upper_bound(spec.bins, *number) - spec.bins.begin();
  return {bin, bin_name(spec.bins, bin)};
}

bool comes_first(const Level& left, const Level& right) {
  return left.first != right.first ? left.first < right.first
                                   : numbers_first(left.second, right.second);
}

// What the map names stays as it is, so that `NA` can stand for North America.
std::vector<std::string> unified_values(const SubgroupSpec& spec,
                                        std::span<const std::string> cells) {
  std::vector<std::string> values = unify_spellings({cells.begin(), cells.end()});
  for (std::size_t row = 0; row < cells.size() && !spec.map.empty(); ++row) {
    if (meaning_of(spec, cells[row]) != nullptr) values[row] = cells[row];
  }
  return values;
}

Factor read_factor(const Cohort& cohort, const SubgroupSpec& spec, Spellings spellings) {
  const auto column = cohort.attributes.find(spec.column);
  if (column == cohort.attributes.end()) {
    fail({.code = "missing-column",
          .message =
              formatted("There is no metadata column '{}' to form subgroups by.", spec.column),
          .remedy = "Give metadata that has this column."});
  }
  const std::vector<std::string> values =
      spellings == Spellings::kUnified ? unified_values(spec, column->second) : column->second;
  std::map<std::string_view, Rows> by_spelling;
  for (std::size_t row = 0; row < values.size(); ++row) by_spelling[values[row]].push_back(row);
  std::map<Level, std::vector<const Rows*>, decltype(&comes_first)> by_level(comes_first);
  Diagnostics diagnostics;
  for (const auto& spelled : by_spelling) {
    diagnostics.attempt([&] {
      const auto& [spelling, rows] = spelled;
      by_level[level_of(spec, spelling, cohort.case_ids[rows[0]])].push_back(&rows);
    });
  }
  diagnostics.throw_if_errors();

  Factor factor{.level_of_row = Rows(column->second.size())};
  for (const auto& [level, members] : by_level) {
    for (const Rows* rows : members) {
      for (const std::uint32_t row : *rows) factor.level_of_row[row] = factor.levels.size();
    }
    factor.levels.push_back(level.second);
  }
  return factor;
}

// Splits each group by one more column.
void refine(Grouping& grouping, const Cohort& cohort, const SubgroupSpec& spec,
            Spellings spellings) {
  const Factor factor = read_factor(cohort, spec, spellings);
  grouping.columns.push_back(spec.column);
  std::vector<Group> finer;
  for (const Group& group : grouping.groups) {
    std::map<std::uint32_t, Rows> by_level;
    for (const std::uint32_t row : group.rows) by_level[factor.level_of_row[row]].push_back(row);
    for (auto& [level, rows] : by_level) {
      finer.push_back({group.values, std::move(rows)});
      finer.back().values.push_back(factor.levels[level]);
    }
  }
  if (finer.size() > kMostGroups) {
    fail({.code = "too-many-subgroups",
          .message = formatted("'{}' makes {} subgroups, and the limit is {}.",
                               crossed_name(grouping.columns), finer.size(), kMostGroups),
          .remedy = "Put its numbers into bins, or choose a column with fewer values."});
  }
  grouping.groups = std::move(finer);
}

SubgroupSpec spec_of(const std::string& column, std::span<const SubgroupSpec> specs) {
  const auto found = std::ranges::find(specs, column, &SubgroupSpec::column);
  return found != specs.end() ? *found : SubgroupSpec{.column = column};
}

Grouping everyone(const Cohort& cohort) {
  return {.groups = {{.rows = all_rows(cohort.case_ids.size())}}};
}

}  // namespace

std::string crossed_name(std::span<const std::string> parts) { return join(parts, " × "); }

std::string group_id(std::span<const std::string> columns, std::span<const std::string> values) {
  std::vector<std::string> parts;
  for (std::size_t part = 0; part < columns.size(); ++part) {
    parts.push_back(columns[part] + "=" + values[part]);
  }
  return join(parts, " & ");
}

std::vector<Grouping> group_cases(const Cohort& cohort, std::span<const SubgroupSpec> specs,
                                  Spellings spellings) {
  std::vector<Grouping> groupings;
  Diagnostics diagnostics;
  for (const SubgroupSpec& spec : specs) {
    const std::vector columns = spec.cross.empty() ? std::vector{spec.column} : spec.cross;
    if (std::ranges::count(groupings, columns, &Grouping::columns) > 0) continue;
    diagnostics.attempt([&] {
      Grouping grouping = everyone(cohort);
      for (const std::string& column : columns)
        refine(grouping, cohort, spec_of(column, specs), spellings);
      groupings.push_back(std::move(grouping));
    });
  }
  diagnostics.throw_if_errors();
  return groupings;
}

Grouping group_by(const Cohort& cohort, const std::string& column,
                  std::span<const SubgroupSpec> specs, Spellings spellings) {
  Grouping grouping = everyone(cohort);
  refine(grouping, cohort, spec_of(column, specs), spellings);
  return grouping;
}

}  // namespace voxtally::stats
