// Which cells of a table to withhold, so that no figure rests on a handful of patients.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace voxtally::stats {

/// The positions of cells that together make up a figure: the groups of one attribute, or one row
/// of a crossing.
using Partition = std::vector<std::size_t>;

/// Extends `hidden` until nothing in it follows from the totals by subtraction: in each partition,
/// the hidden cells are none, or at least two with `least_patients` between them, or all. The
/// smallest cells go first, and the earlier of two equal ones. Empty cells protect nothing.
std::vector<bool> protect_hidden_cells(std::vector<bool> hidden,
                                       std::span<const std::size_t> patients,
                                       std::span<const Partition> partitions,
                                       std::size_t least_patients);

}  // namespace voxtally::stats
