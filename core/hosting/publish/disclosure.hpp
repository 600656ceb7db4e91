// What a private split may publish of its subgroups and classes. It follows from the references and
// from what was published before, and never from an entry, so that no entry can change it.
#pragma once

#include <set>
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

}  // namespace voxtally
