// Which column of a table of frames holds the phases to score.
#pragma once

#include "dataset/reader.hpp"
#include "io/tables/csv.hpp"

namespace voxtally::phase {

std::optional<std::size_t> video_column(const CsvTable& table);
std::optional<std::size_t> frame_column(const CsvTable& table);
/// The column with a usual name for true phases.
std::optional<std::size_t> phase_column(const CsvTable& table);

struct PhaseColumn {
  std::size_t index = 0;
  /// Where other columns could be the answer: the refusal, should this one repeat the reference.
  std::optional<Problem> if_copied{};
};

/// `chosen` is the option `prediction_column`, and absent for a reference. Throws an Error where
/// the names leave the column open.
PhaseColumn find_phase_column(const CsvTable& table, const std::optional<std::string>& chosen);

}  // namespace voxtally::phase
