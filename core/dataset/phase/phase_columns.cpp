#include "dataset/phase/phase_columns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/table_words.hpp"

namespace voxtally::phase {
namespace {

/// What a column holds, beside the column of phases.
struct Beside {
  Beside(const CsvTable& table, std::size_t column, std::size_t phases) {
    std::set<std::string> known;
    for (std::size_t row = 0; row < table.row_count(); ++row)
      known.insert(table.category(row, phases));
    std::size_t alike = 0;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
      const std::string own = table.category(row, column);
      const double value = table.number(row, column).value_or(0);
      has_fractions = has_fractions || value != std::trunc(value);
      differs = differs || own != table.category(row, phases);
      alike += known.count(own);
    }
    has_phases = 2 * alike > table.row_count();
  }

  bool has_fractions = false;
  bool differs = false;
  bool has_phases = false;
};

Problem ambiguity(const CsvTable& table, std::span<const std::size_t> columns,
                  std::string message) {
  Problem problem{.code = "ambiguous-columns",
                  .file = table.file_name(),
                  .message = std::move(message),
                  .remedy = "Keep only the column that holds your predicted phases."};
  for (const std::size_t column : columns) {
    const std::string& name = table.header()[column];
    problem.choices.push_back({"the prediction is in " + name, {{"prediction_column", name}}});
  }
  return problem;
}

}  // namespace

std::optional<std::size_t> video_column(const CsvTable& table) {
  return table.find({"video", "video_id", "video_name", "case_id", "case"});
}

std::optional<std::size_t> frame_column(const CsvTable& table) {
  return table.find({"frame", "frame_id", "frame_index", "frame_idx", "frame_number"});
}

std::optional<std::size_t> phase_column(const CsvTable& table) {
  return table.find({"phase", "phase_id", "true_phase", "gt_phase", "phase_gt", "phase_label"});
}

PhaseColumn find_phase_column(const CsvTable& table, const std::optional<std::string>& chosen) {
  if (chosen && !chosen->empty()) return {table.require(*chosen)};
  const std::vector<std::string>& header = table.header();
  const std::optional<std::size_t> usual = phase_column(table);
  if (usual && !chosen) return {*usual};
  std::vector<std::size_t> others;
  std::vector<std::size_t> named;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (column == frame_column(table) || column == video_column(table)) continue;
    others.push_back(column);
    const std::string& name = header[column];
    const bool is_answer = names_answer(name) && !Beside(table, column, column).has_fractions;
    // A name such as true_phase settles that it is not the answer.
    if (chosen ? is_answer || (column == usual && !names_truth(name)) : names_truth(name)) {
      named.push_back(column);
    }
  }
  if (named.empty() && others.size() == 1) named = others;
  if (named.empty() || (!chosen && named.size() > 1))
    return {usual ? *usual : table.require("phase")};
  const std::size_t first = named.front();
  for (const std::size_t other : named) {
    if (other == first || !Beside(table, other, first).differs) continue;
    fail(ambiguity(
        table, named,
        formatted("Both {} and {} could be the phases to score.", header[first], header[other])));
  }
  if (!chosen) return {first};

  std::vector<std::size_t> rivals;
  std::vector<std::string> rival_names;
  std::vector<std::string> scores;
  for (const std::size_t column : others) {
    if (column == first) continue;
    const Beside beside(table, column, first);
    if (beside.has_fractions) scores.push_back(header[column]);
    if (beside.has_fractions || !beside.has_phases || !beside.differs) continue;
    rivals.push_back(column);
    rival_names.push_back(header[column]);
  }
  // One column of fractions is a time or a confidence. Several are the phases' probabilities.
  if (scores.size() > 1 && !names_answer(header[first])) {
    rival_names.insert(rival_names.end(), scores.begin(), scores.end());
  }
  if (rival_names.empty()) return {first};
  rivals.push_back(first);
  return {
      first,
      ambiguity(table, rivals,
                formatted("{} repeats the reference, so it may be a copy of the truth beside {}.",
                          header[first], list_some(rival_names, 3)))};
}

}  // namespace voxtally::phase
