// What a private split may publish of its subgroups and classes. It follows from the references and
// from what was published before, and never from an entry, so that no entry can change it.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "hosting/leaderboard.hpp"
#include "hosting/membership.hpp"

namespace voxtally {

struct Disclosure {
  GroupIds sizes{};
  GroupIds scores{};
  /// Their scores are withheld even for the whole split.
  std::set<std::string> hidden_classes{};
};

/// Decides for the tasks of one private split, in turn.
class Discloser {
 public:
  /// `tasks` are all that the split has.
  Discloser(const BenchmarkFolder& folder, const Split& split, std::span<const Evaluation> tasks,
            std::vector<ShownGroups> history);

  /// The evaluation has a model, of whose table only what the references gave is read.
  Disclosure decide(const Evaluation& evaluation);

 private:
  /// As it was in that release or, where that is not known, as it is now. Null for a former task.
  [[nodiscard]] const Membership* membership(const std::string& release,
                                             const std::string& task) const;

  const Benchmark& benchmark_;
  std::string split_;
  std::vector<ShownGroups> history_;
  /// The present ones come first.
  std::vector<Membership> memberships_;
};

/// Something that a group's figures add up: its cases, its positive cases or its lesions.
struct Summand {
  /// For each case.
  std::vector<std::uint32_t> counts{};
  /// By the id of a group of items within cases: each case's count in it.
  std::map<std::string, std::vector<std::uint32_t>> strata{};
};

/// Groups whose figures are known, with their cases as they were then.
struct Publication {
  const Membership* membership = nullptr;
  GroupIds ids{};
  bool as_spelled = false;

  [[nodiscard]] const GroupRows& groups() const {
    return as_spelled && !membership->as_spelled.empty() ? membership->as_spelled
                                                         : membership->groups;
  }
};

/// Those of the candidates that can be shown together, and beside the earlier ones.
GroupIds safe_groups(const Membership& now, const GroupIds& candidates,
                     std::span<const Summand> summands, std::span<const Publication> earlier,
                     std::size_t least_patients);

}  // namespace voxtally
