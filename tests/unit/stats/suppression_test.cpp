#include "stats/suppression.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/random.hpp"

namespace voxtally::stats {
namespace {

/// The fewest patients behind any sum of the shown groups with factors from -2 to 2 that is not
/// zero.
std::size_t fewest_patients(const std::vector<Member>& members, const std::vector<bool>& shown) {
  std::size_t fewest = members.size();
  std::vector<int> factors(shown.size(), -2);
  for (std::size_t carry = 0; carry < factors.size();) {
    std::set<std::uint32_t> patients;
    for (const Member& member : members) {
      int sum = 0;
      for (const auto& [group, count] : member.counts)
        sum += group == 0 || shown[group] ? factors[group] : 0;
      if (sum != 0) patients.insert(member.patient);
    }
    if (!patients.empty()) fewest = std::min(fewest, patients.size());
    for (carry = 0; carry < factors.size() && ++factors[carry] > 2; ++carry) factors[carry] = -2;
  }
  return fewest;
}

TEST(Suppression, LeavesNoSumOfFewPatientsWhereTheyHaveSeveralCases) {
  constexpr std::uint32_t kGroups = 5;
  constexpr std::size_t kLeast = 4;
  const std::vector<std::uint32_t> candidates{1, 2, 3, 4};
  std::set<std::ptrdiff_t> counts_shown;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed, "members");
    std::vector<Member> members(30);
    for (Member& member : members) {
      member = {random.below(20), {{0, 1}}};
      for (const std::uint32_t group : candidates) {
        if (random.below(2 * group) == 0) member.counts.emplace_back(group, 1);
      }
    }
    Suppression suppression(kGroups, kLeast);
    suppression.protect(members);
    const std::vector<bool> shown = suppression.choose(candidates);
    EXPECT_GE(fewest_patients(members, shown), kLeast) << seed;
    counts_shown.insert(std::count(shown.begin(), shown.end(), true));
  }
  EXPECT_GE(*counts_shown.rbegin(), 3);
  EXPECT_LE(*counts_shown.begin(), 2);
}

TEST(Suppression, CountsPatientsAndNotCases) {
  std::vector<Member> members;
  for (std::uint32_t at = 0; at < 40; ++at) {
    members.push_back({at < 20 ? at % 3 : at, {{0, 1}, {at < 20 ? 1 : 2, 1}}});
  }
  for (const std::size_t least : {3, 4}) {
    Suppression suppression(3, least);
    suppression.protect(members);
    const bool safe = least == 3;
    EXPECT_EQ(suppression.choose(std::vector<std::uint32_t>{1, 2}),
              (std::vector{false, safe, safe}));
  }
}

}  // namespace
}  // namespace voxtally::stats
