// Finding the combination with the fewest patients is NP-hard, so a proof that there is no small
// one is built instead, as in Brouwer and Zimmermann's bound on the distance of a linear code.
//
// Write the shown groups as the rows of a matrix with a column for each case. A *panel* is a set of
// patients on whose columns alone the matrix has its full rank, so every combination of rows that
// is not zero is not zero on the panel. With k panels that share no patient, it involves at least k
// patients. A group is shown only if every panel can be extended for it.
#include "stats/suppression.hpp"

#include <algorithm>
#include <map>

namespace voxtally::stats {
namespace {

/// Arithmetic is exact, modulo this prime.
constexpr std::uint64_t kPrime = (std::uint64_t{1} << 31) - 1;

/// (group, factor) pairs: a case's column, or a combination of rows.
using Terms = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
/// A combination of rows, with a factor for every group.
using Factors = std::vector<std::uint64_t>;

std::uint64_t inverse_of(std::uint64_t value) {
  std::uint64_t power = 1;
  for (std::uint64_t exponent = kPrime - 2; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) power = power * value % kPrime;
    value = value * value % kPrime;
  }
  return power;
}

std::uint64_t value_at(const Factors& combination, const Terms& column) {
  std::uint64_t sum = 0;
  for (const auto& [group, count] : column) sum += combination[group] * count % kPrime;
  return sum % kPrime;
}

/// Gaussian elimination, a row at a time.
class Echelon {
 public:
  /// The group's row, less the combination of earlier rows that makes it zero at their pivots.
  [[nodiscard]] Factors reduce(std::uint32_t group, std::size_t group_count) const {
    Factors rest(group_count);
    rest[group] = 1;
    for (const auto& [pivot, row] : rows_) {
      const std::uint64_t value = value_at(rest, *pivot);
      if (value == 0) continue;
      for (const auto& [other, factor] : row) {
        rest[other] = (rest[other] + (kPrime - value) * factor) % kPrime;
      }
    }
    return rest;
  }

  void add(const Factors& rest, const Terms& pivot) {
    const std::uint64_t scale = inverse_of(value_at(rest, pivot));
    Terms& row = rows_.emplace_back(&pivot, Terms()).second;
    for (std::uint32_t group = 0; group < rest.size(); ++group) {
      if (rest[group] != 0) row.emplace_back(group, rest[group] * scale % kPrime);
    }
  }

  void remove_last() { rows_.pop_back(); }

 private:
  std::vector<std::pair<const Terms*, Terms>> rows_;
};

using Columns = std::vector<const Terms*>;

const Terms* first_not_zero(const Factors& combination, const Columns& columns) {
  const auto found = std::ranges::find_if(
      columns, [&](const Terms* column) { return value_at(combination, *column) != 0; });
  return found == columns.end() ? nullptr : *found;
}

}  // namespace

class Suppression::Population {
 public:
  Population(std::span<const Member> members, std::size_t group_count, std::size_t least_patients)
      : group_count_(group_count), panels_(std::min(least_patients, members.size() + 1)) {
    std::map<std::uint32_t, std::vector<std::size_t>> by_patient;
    for (const Member& member : members) {
      const auto [column, added] = distinct_.try_emplace(member.counts, columns_.size());
      if (added) columns_.push_back(&column->first);
      by_patient[member.patient].push_back(column->second);
    }
    std::map<std::vector<std::size_t>, std::size_t> alike;
    for (auto& [patient, own] : by_patient) {
      std::ranges::sort(own);
      own.erase(std::ranges::unique(own).begin(), own.end());
      ++alike[own];
    }
    for (const auto& [own, count] : alike) {
      Patients& patients = pool_.emplace_back(Patients{.left = count});
      for (const std::size_t column : own) patients.columns.push_back(columns_[column]);
    }
    // Rare patients are left for the groups that need them.
    std::ranges::stable_sort(pool_, std::greater(), &Patients::left);
  }

  void publish(std::uint32_t group) {
    if (!try_add(group)) {
      exhausted_ = true;
      const Factors rest = whole_.reduce(group, group_count_);
      whole_.add(rest, *first_not_zero(rest, columns_));
    }
  }

  /// Where it is not safe, nothing changes.
  bool try_add(std::uint32_t group) {
    taken_.clear();
    grew_ = false;
    const Factors rest = whole_.reduce(group, group_count_);
    const Terms* pivot = first_not_zero(rest, columns_);
    if (pivot == nullptr) return true;
    if (exhausted_) return false;
    whole_.add(rest, *pivot);
    grew_ = true;
    if (std::ranges::all_of(panels_, [&](Panel& panel) { return extend(panel, group); }))
      return true;
    undo();
    return false;
  }

  /// Takes back the last `try_add`.
  void undo() {
    if (std::exchange(grew_, false)) whole_.remove_last();
    for (std::size_t at = 0; at < taken_.size(); ++at) {
      panels_[at].echelon.remove_last();
      if (taken_[at] == nullptr) continue;
      ++taken_[at]->left;
      panels_[at].columns.resize(panels_[at].columns.size() - taken_[at]->columns.size());
    }
    taken_.clear();
  }

 private:
  /// Those whose cases have the same columns.
  struct Patients {
    Columns columns{};
    std::size_t left = 0;
  };

  struct Panel {
    Columns columns;
    Echelon echelon;
  };

  bool extend(Panel& panel, std::uint32_t group) {
    const Factors rest = panel.echelon.reduce(group, group_count_);
    const Terms* pivot = first_not_zero(rest, panel.columns);
    Patients* joined = nullptr;
    for (auto next = pool_.begin(); pivot == nullptr && next != pool_.end(); ++next) {
      if (next->left > 0) pivot = first_not_zero(rest, next->columns);
      joined = &*next;
    }
    if (pivot == nullptr) return false;
    if (joined != nullptr) {
      --joined->left;
      panel.columns.insert(panel.columns.end(), joined->columns.begin(), joined->columns.end());
    }
    panel.echelon.add(rest, *pivot);
    taken_.push_back(joined);
    return true;
  }

  std::size_t group_count_;
  std::map<Terms, std::size_t> distinct_;
  Columns columns_;
  std::vector<Patients> pool_;
  Echelon whole_;
  std::vector<Panel> panels_;
  /// What was published before has no proof, so no further row can have one.
  bool exhausted_ = false;
  /// Of the last `try_add`: whether it added a row, and who joined each panel for it, if anyone.
  bool grew_ = false;
  std::vector<Patients*> taken_;
};

Suppression::Suppression(std::size_t group_count, std::size_t least_patients)
    : group_count_(group_count), least_patients_(least_patients) {}

Suppression::~Suppression() = default;

void Suppression::protect(std::span<const Member> members,
                          std::span<const std::uint32_t> published) {
  Population& population = *populations_.emplace_back(
      std::make_unique<Population>(members, group_count_, least_patients_));
  population.publish(0);
  for (const std::uint32_t group : published) population.publish(group);
}

std::vector<bool> Suppression::choose(std::span<const std::uint32_t> candidates) {
  std::vector<bool> shown(group_count_);
  // A group that was refused may come to follow from later ones.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const std::uint32_t group : candidates) {
      if (shown[group]) continue;
      const auto refusing = std::ranges::find_if_not(
          populations_, [&](const auto& population) { return population->try_add(group); });
      if (refusing == populations_.end()) {
        shown[group] = changed = true;
      } else {
        std::for_each(populations_.begin(), refusing, [](const auto& one) { one->undo(); });
      }
    }
  }
  return shown;
}

}  // namespace voxtally::stats
