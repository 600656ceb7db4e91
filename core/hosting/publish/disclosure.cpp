#include "hosting/publish/disclosure.hpp"

#include <algorithm>
#include <tuple>

#include "base/unicode.hpp"
#include "stats/groups.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

// The mean over classes is published, so a hidden class needs others to hide among.
constexpr std::size_t kCoveringClasses = 2;

struct ClassCases {
  std::string name;
  std::vector<bool> positive;
  std::size_t positive_patients = 0;
  bool is_rare = false;
};

std::size_t patients_where(const Membership& now, const std::vector<bool>& chosen, bool wanted) {
  std::set<std::string_view> patients;
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    if (chosen[row] == wanted) patients.insert(now.patients[row]);
  }
  return patients.size();
}

/// The classes that the references hold.
std::vector<ClassCases> classes_of(const TaskKind& kind, const CaseTable& table,
                                   const Membership& now, std::size_t least) {
  std::vector<std::string> names = table.classes;
  if (names.empty()) names.emplace_back(kAllClasses);
  std::vector<ClassCases> classes;
  for (std::size_t at = 0; kind.positives != nullptr && at < names.size(); ++at) {
    std::vector<bool> positive = kind.positives(table, names[at]);
    const std::size_t positives = patients_where(now, positive, true);
    const std::size_t negatives = kind.scores_negatives ? patients_where(now, positive, false) : 0;
    const bool is_rare = positives < least || (negatives > 0 && negatives < least);
    if (positives > 0) classes.push_back({names[at], std::move(positive), positives, is_rare});
  }
  return classes;
}

std::set<std::string> hidden_classes(std::vector<ClassCases> classes) {
  std::ranges::sort(classes, {}, [](const ClassCases& one) {
    return std::tuple(!one.is_rare, one.positive_patients, std::string_view(one.name));
  });
  const auto rare =
      static_cast<std::size_t>(std::ranges::count(classes, true, &ClassCases::is_rare));
  std::set<std::string> hidden;
  for (std::size_t at = 0; rare > 0 && at < std::min(classes.size(), rare + kCoveringClasses);
       ++at) {
    hidden.insert(classes[at].name);
  }
  return hidden;
}

std::vector<std::uint32_t> item_counts(const CaseTable& table, std::span<const ClassCases> classes,
                                       const std::string& quantity) {
  std::vector<std::uint32_t> counts(table.case_ids.size());
  for (const ClassCases& one : classes) {
    const Column* column = table.find(one.name, quantity);
    for (std::size_t row = 0; column != nullptr && row < counts.size(); ++row) {
      for (const double items : column->cell(row)) counts[row] += static_cast<std::uint32_t>(items);
    }
  }
  return counts;
}

std::string id_of(const Stratum& stratum) {
  return stats::group_id({&stratum.attribute, 1}, {&stratum.value, 1});
}

/// What a subgroup's scores sum over, for one class or for several that are published only as one.
void add_summands(const TaskKind& kind, const CaseTable& table, std::span<const ClassCases> classes,
                  std::span<const Stratum> strata, std::vector<Summand>& summands) {
  for (const bool wanted : {true, false}) {
    if (!wanted && !kind.scores_negatives) break;
    std::vector<std::uint32_t>& counts = summands.emplace_back().counts;
    for (std::size_t row = 0; row < table.case_ids.size(); ++row) {
      const auto is_wanted = [&](const ClassCases& one) { return one.positive[row] == wanted; };
      counts.push_back(std::ranges::any_of(classes, is_wanted) ? 1 : 0);
    }
  }
  if (strata.empty()) return;
  Summand& items = summands.emplace_back(item_counts(table, classes, strata.front().all_items));
  for (const Stratum& stratum : strata) {
    items.strata[id_of(stratum)] = item_counts(table, classes, stratum.items);
  }
}

}  // namespace

Discloser::Discloser(const BenchmarkFolder& folder, const Split& split,
                     std::span<const Evaluation> tasks, std::vector<ShownGroups> history)
    : benchmark_(folder.benchmark), split_(split.id), history_(std::move(history)) {
  std::erase_if(history_, [&](const ShownGroups& shown) { return shown.split != split.id; });
  for (const Evaluation& task : tasks) {
    memberships_.push_back(membership_of(benchmark_.release, *task.task, task.cohort));
  }
  std::ranges::move(read_memberships(folder, split), std::back_inserter(memberships_));
}

const Membership* Discloser::membership(const std::string& release, const std::string& task) const {
  auto found = std::ranges::find_if(memberships_, [&](const Membership& one) {
    return one.release == release && one.task == task;
  });
  if (found == memberships_.end()) found = std::ranges::find(memberships_, task, &Membership::task);
  return found == memberships_.end() ? nullptr : &*found;
}

Disclosure Discloser::decide(const Evaluation& evaluation) {
  const Task& task = *evaluation.task;
  const CaseTable& table = evaluation.first_table();
  const std::size_t least = benchmark_.hosting.privacy.min_patients;
  const TaskKind& kind = task_kind(task.spec.kind);
  const Membership& now = *membership(benchmark_.release, task.id);
  const std::vector<ClassCases> classes = classes_of(kind, table, now, least);
  Disclosure disclosure{.hidden_classes = hidden_classes(classes)};
  const std::vector<Stratum> strata =
      kind.strata != nullptr ? kind.strata(task.spec, table) : std::vector<Stratum>();

  // Sizes are shared by the tasks on one dataset, while scores are a task's own.
  std::vector<Publication> sizes;
  std::vector<Publication> scores;
  GroupIds barred;
  for (const ShownGroups& shown : history_) {
    const Membership* then = membership(shown.release, shown.task);
    const Task* other = benchmark_.find_task(shown.task);
    if (then == nullptr || (other != nullptr && other->dataset != task.dataset)) continue;
    sizes.push_back({then, shown.sizes, shown.as_spelled});
    if (shown.task != task.id) continue;
    scores.push_back({then, shown.scores, shown.as_spelled});
    // A corrected label may lift a group over the limit, which would tell what it had before.
    const bool same_cases = rows_only_in(now, *then).size() < now.case_ids.size();
    if (shown.release != benchmark_.release && same_cases) {
      // Nothing can be shown to be safe beside groups whose cases are not known.
      const auto is_of_cases = [&](const std::string& id) {
        return std::ranges::count(strata, id, id_of) == 0;
      };
      if (then->groups.empty() && std::ranges::any_of(shown.sizes, is_of_cases)) return disclosure;
      for (const std::string& id : shown.suppressed) barred.insert(folded_text(id));
    }
  }
  GroupIds candidates;
  for (const auto& [id, rows] : now.groups) candidates.insert(id);
  std::vector<Summand> summands{{std::vector<std::uint32_t>(now.case_ids.size(), 1)}};
  disclosure.sizes = safe_groups(now, candidates, summands, sizes, least);

  const bool by_class = classes.size() <= kMostBoardClasses;
  for (std::size_t at = 0; at < classes.size(); at += by_class ? 1 : classes.size()) {
    add_summands(kind, table, std::span(classes).subspan(at, by_class ? 1 : classes.size()), strata,
                 summands);
  }
  candidates = disclosure.sizes;
  for (const Stratum& stratum : strata) candidates.insert(id_of(stratum));
  std::erase_if(candidates,
                [&](const std::string& id) { return barred.contains(folded_text(id)); });
  if (!by_class || disclosure.hidden_classes.empty()) {
    disclosure.scores = safe_groups(now, candidates, summands, scores, least);
  }
  history_.push_back({benchmark_.release, split_, task.id, disclosure.sizes, disclosure.scores});
  disclosure.sizes.insert(disclosure.scores.begin(), disclosure.scores.end());
  return disclosure;
}

}  // namespace voxtally
