// Which cells of a table to withhold, so that no figure rests on a handful of patients.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace voxtally::stats {

/// The positions of cells that together make up a figure: the groups of one attribute, or one row
/// of a crossing.
using Partition = std::vector<std::size_t>;

/// How the cells of a table follow from one another.
struct CellRelations {
  std::vector<Partition> partitions{};
  /// (whole, part): a group, and a cell of a crossing that lies within it.
  std::vector<std::pair<std::size_t, std::size_t>> nested{};
};

/// Extends `hidden` until no cell in it follows from one sum or difference. In each partition, the
/// hidden cells are none, or at least two with `least_patients` between them, or all; and the parts
/// of a hidden whole are hidden. The smallest cells go first, and the earlier of two equal ones.
/// Empty cells protect nothing.
std::vector<bool> protect_hidden_cells(std::vector<bool> hidden,
                                       std::span<const std::size_t> patients,
                                       const CellRelations& relations, std::size_t least_patients);

}  // namespace voxtally::stats
