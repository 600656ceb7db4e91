#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/unicode.hpp"
#include "dataset/find_case.hpp"
#include "hosting/publish/disclosure.hpp"
#include "stats/suppression.hpp"

namespace voxtally {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// Numbers the groups: everyone, the candidates, then the earlier groups that are none of these.
class GroupMatrix {
 public:
  GroupMatrix(const Membership& now, const GroupIds& candidates)
      : now_(now), groups_of_(now.case_ids.size(), Numbers{0}) {
    for (const std::string& id : candidates) {
      const auto group = now.groups.find(id);
      numbers_[id] = add_group(group == now.groups.end() ? stats::Rows() : group->second);
      numbers_by_folded_id_[folded_text(id)] = numbers_[id];
    }
  }

  /// The numbers of its groups, as far as they have present cases.
  Numbers add(const Publication& earlier, std::span<const Summand> summands) {
    const Membership& then = *earlier.membership;
    Numbers published;
    for (const std::string& id : earlier.ids) {
      const auto group = earlier.groups().find(id);
      const auto same = now_.groups.find(id);
      if (group == earlier.groups().end()) {
        // A stratum is taken to have kept its items.
        if (!summands.back().strata.contains(id)) continue;
        if (!numbers_.contains(id)) numbers_[id] = add_group({});
        published.push_back(numbers_[id]);
        continue;
      }
      stats::Rows rows;
      for (const std::uint32_t row : group->second) {
        if (const auto own = find_case(now_.case_ids, then.case_ids[row])) rows.push_back(*own);
      }
      const bool known = numbers_.contains(id) && same != now_.groups.end() && same->second == rows;
      published.push_back(known ? numbers_[id] : add_group(rows));
    }
    return published;
  }

  std::vector<stats::Member> members(const stats::Rows& rows, const Summand& summand) {
    std::vector<stats::Member> found;
    for (const std::uint32_t row : rows) {
      if (summand.counts[row] == 0) continue;
      stats::Member& member = found.emplace_back(patient(now_.patients[row]));
      for (const auto group : groups_of_[row])
        member.counts.emplace_back(group, summand.counts[row]);
      for (const auto& [id, counts] : summand.strata) {
        if (counts[row] > 0 && numbers_.contains(id))
          member.counts.emplace_back(numbers_[id], counts[row]);
      }
    }
    return found;
  }

  /// The cases that came or went. A group's two sums differ by those of them that it has or had.
  std::vector<stats::Member> changed_members(const Membership& then) {
    std::vector<stats::Member> found;
    for (const auto& [from, other] : {std::pair(&now_, &then), {&then, &now_}}) {
      for (const std::uint32_t row : rows_only_in(*from, *other)) {
        stats::Member& member = found.emplace_back(patient(from->patients[row]));
        member.counts.emplace_back(0, 1);
        for (const auto& [id, rows] : from->groups) {
          // A group's commonest spelling may change between releases.
          const auto same = numbers_by_folded_id_.find(folded_text(id));
          if (same != numbers_by_folded_id_.end() && std::ranges::binary_search(rows, row))
            member.counts.emplace_back(same->second, 1);
        }
      }
    }
    return found;
  }

  [[nodiscard]] std::uint32_t number_of(const std::string& id) const { return numbers_.at(id); }
  [[nodiscard]] std::size_t group_count() const { return group_count_; }

 private:
  std::uint32_t add_group(const stats::Rows& rows) {
    for (const std::uint32_t row : rows) groups_of_[row].push_back(group_count_);
    return group_count_++;
  }

  std::uint32_t patient(std::string_view name) {
    return patients_.try_emplace(name, patients_.size()).first->second;
  }

  const Membership& now_;
  std::vector<Numbers> groups_of_;
  std::map<std::string, std::uint32_t> numbers_;
  std::map<std::string, std::uint32_t> numbers_by_folded_id_;
  std::unordered_map<std::string_view, std::uint32_t> patients_;
  std::uint32_t group_count_ = 1;
};

/// Single attributes before crossings, and large groups before small ones.
Numbers in_order_of_worth(const GroupMatrix& matrix, const Membership& now,
                          const GroupIds& candidates) {
  std::vector<std::string> ids(candidates.begin(), candidates.end());
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) {
    const auto group = now.groups.find(id);
    return std::tuple(id.find(" & ") != std::string::npos,
                      group == now.groups.end() ? 0 : -std::ssize(group->second));
  });
  Numbers numbers;
  for (const std::string& id : ids) numbers.push_back(matrix.number_of(id));
  return numbers;
}

}  // namespace

GroupIds safe_groups(const Membership& now, const GroupIds& candidates,
                     std::span<const Summand> summands, std::span<const Publication> earlier,
                     std::size_t least_patients) {
  if (candidates.empty()) return {};
  GroupMatrix matrix(now, candidates);
  const stats::Rows everyone = stats::all_rows(now.case_ids.size());
  // By the present cases that an earlier board had too: its groups.
  std::map<stats::Rows, Numbers> known;
  for (const Publication& one : earlier) {
    const Numbers published = matrix.add(one, summands);
    Numbers& all = known[stats::rows_without(everyone, rows_only_in(now, *one.membership))];
    all.insert(all.end(), published.begin(), published.end());
  }

  stats::Suppression suppression(matrix.group_count(), least_patients);
  for (const Summand& summand : summands) {
    suppression.protect(matrix.members(everyone, summand));
    for (const auto& [shared, own] : known) {
      Numbers published;
      for (const auto& [wider, groups] : known) {
        if (std::ranges::includes(wider, shared))
          published.insert(published.end(), groups.begin(), groups.end());
      }
      suppression.protect(matrix.members(shared, summand), published);
    }
  }
  for (const Publication& one : earlier) {
    if (rows_only_in(now, *one.membership).size() == everyone.size()) continue;
    suppression.protect(matrix.changed_members(*one.membership));
  }

  const std::vector<bool> shown = suppression.choose(in_order_of_worth(matrix, now, candidates));
  GroupIds safe = candidates;
  std::erase_if(safe, [&](const std::string& id) { return !shown[matrix.number_of(id)]; });
  return safe;
}

}  // namespace voxtally
