#include "stats/suppression.hpp"

#include <optional>

namespace voxtally::stats {
namespace {

std::optional<std::size_t> next_to_hide(const Partition& partition, const std::vector<bool>& hidden,
                                        std::span<const std::size_t> patients,
                                        std::size_t least_patients) {
  std::size_t hidden_cells = 0;
  std::size_t hidden_patients = 0;
  std::optional<std::size_t> smallest_shown;
  for (const std::size_t cell : partition) {
    if (patients[cell] == 0) continue;
    if (hidden[cell]) {
      ++hidden_cells;
      hidden_patients += patients[cell];
    } else if (!smallest_shown || patients[cell] < patients[*smallest_shown]) {
      smallest_shown = cell;
    }
  }
  const bool safe = hidden_cells == 0 || (hidden_cells > 1 && hidden_patients >= least_patients);
  return safe ? std::nullopt : smallest_shown;
}

}  // namespace

std::vector<bool> protect_hidden_cells(std::vector<bool> hidden,
                                       std::span<const std::size_t> patients,
                                       const CellRelations& relations, std::size_t least_patients) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [whole, part] : relations.nested) {
      if (hidden[whole] && !hidden[part]) hidden[part] = changed = true;
    }
    for (const Partition& partition : relations.partitions) {
      while (const auto cell = next_to_hide(partition, hidden, patients, least_patients)) {
        hidden[*cell] = true;
        changed = true;
      }
    }
  }
  return hidden;
}

}  // namespace voxtally::stats
