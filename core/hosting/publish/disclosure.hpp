// What a private split may publish of its subgroups and classes. It follows from the references and
// from what was published before, and never from an entry, so that no entry can change it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "evaluation/evidence.hpp"
#include "hosting/membership.hpp"

namespace voxtally {

using GroupIds = std::set<std::string>;

/// The subgroups that boards have shown of one task, in one release.
struct ShownGroups {
  std::string release{};
  std::string split{};
  std::string task{};
  GroupIds sizes{};
  GroupIds scores{};
  /// Those that were listed by name, without scores.
  GroupIds suppressed{};
};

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
  Discloser(const BenchmarkFolder& folder, const Split& split, std::span<const TaskEvidence> tasks,
            std::vector<ShownGroups> history);

  /// `table` is that of any scored run of the task.
  Disclosure decide(const Task& task, const CaseTable& table);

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
