
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/coverage.hpp"
#include "evaluation/imports/sheet_metrics.hpp"
#include "hosting/publish/imported_models.hpp"
#include "hosting/references.hpp"
#include "io/images/images.hpp"

namespace voxtally {
namespace {

using Names = std::set<std::string>;
/// (class in lower case, case).
using Cell = std::pair<std::string, std::string>;

Names cases_in(const ImportedEntry& entry) {
  Names ids;
  for (const auto& [metric, sheet] : entry.sheets) {
    for (const auto& [id, values] : sheet.cases) ids.insert(id);
  }
  return ids;
}

std::vector<std::string> names_without(const Names& kept, const Names& removed) {
  std::vector<std::string> rest;
  std::ranges::set_difference(kept, removed, std::back_inserter(rest));
  return rest;
}

/// For each entry, ascending numbers for the cells in which it has a value of the metric.
std::vector<std::vector<std::size_t>> filled_cells_of(std::span<const ImportedEntry> entries,
                                                      const std::string& metric,
                                                      const ListedCases& listed) {
  std::map<Cell, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> filled;
  for (const ImportedEntry& entry : entries) {
    const ScoreSheet& sheet = entry.sheets.at(metric);
    std::vector<std::size_t>& own = filled.emplace_back();
    for (const auto& [id, values] : sheet.cases) {
      for (std::size_t at = 0; at < values.size() && (!listed || listed->contains(id)); ++at) {
        if (std::isnan(values[at])) continue;
        own.push_back(
            numbers.try_emplace({to_lower(sheet.classes[at]), id}, numbers.size()).first->second);
      }
    }
    std::ranges::sort(own);
  }
  return filled;
}

/// Those that agree most with the others come first, and then those with more values.
std::vector<std::size_t> most_usual_first(const std::vector<std::vector<std::size_t>>& filled) {
  std::map<std::size_t, std::size_t> holders;
  for (const auto& own : filled) {
    for (const std::size_t cell : own) ++holders[cell];
  }
  std::vector<std::pair<std::size_t, std::size_t>> agreement;
  for (const auto& own : filled) {
    std::size_t shared = 0;
    for (const std::size_t cell : own) shared += holders[cell] - 1;
    agreement.emplace_back(shared, own.size());
  }
  std::vector<std::size_t> order(filled.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t at) { return agreement[at]; });
  return order;
}

/// By class in lower case: its name, and the cases in which any entry has a value.
using Scored = std::map<std::string, std::pair<std::string, Names>>;

/// Returns the cases in which a value was lacking.
Names fill_sheet(ScoreSheet& sheet, const Scored& scored, const Names& case_ids, double worst) {
  Names incomplete;
  for (const std::string& id : case_ids) sheet.cases.try_emplace(id);
  for (const auto& [key, named] : scored) {
    const auto column = static_cast<std::size_t>(std::ranges::find(sheet.classes, key, to_lower) -
                                                 sheet.classes.begin());
    if (column == sheet.classes.size()) sheet.classes.push_back(named.first);
    for (auto& [id, values] : sheet.cases) {
      values.resize(sheet.classes.size(), kUndefined);
      if (!std::isnan(values[column]) || !named.second.contains(id)) continue;
      values[column] = worst;
      incomplete.insert(id);
    }
  }
  return incomplete;
}

}  // namespace

ListedCases listed_cases(const std::optional<File>& metadata,
                         std::span<const ImportedEntry> entries) {
  if (!metadata) return std::nullopt;
  Names known;
  for (const ImportedEntry& entry : entries) known.merge(cases_in(entry));
  CaseFinder finder;
  std::size_t position = 0;
  for (const std::string& id : known) finder.add(id, position++);
  const CsvTable table(*metadata);
  const std::size_t column = finder.id_column(table);
  Names listed;
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    const std::string id(table.cell(row, column));
    listed.insert(image_stem(id).value_or(id));
  }
  return listed;
}

void fail_strangers(const Task& task, const ListedCases& listed, bool common,
                    std::span<ImportedEntry> entries) {
  const auto filled = filled_cells_of(entries, imported_metrics(task).front().id, listed);
  std::optional<std::vector<std::size_t>> usual_cells;
  ListedCases usual_cases = listed;
  for (const std::size_t at : most_usual_first(filled)) {
    std::vector<std::size_t> shared;
    std::ranges::set_intersection(usual_cells.value_or(filled[at]), filled[at],
                                  std::back_inserter(shared));
    const Names own = cases_in(entries[at]);
    const std::string cause = usual_cases ? explain_unmatched(names_without(*usual_cases, own),
                                                              names_without(own, *usual_cases))
                                          : "";
    if (!shared.empty() && cause.empty()) {
      if (common || !usual_cells) usual_cells = std::move(shared);
      if (!usual_cases) usual_cases = own;
      continue;
    }
    entries[at].attempt->fail_with(
        {{{.code = "no-common-cases",
           .file = entries[at].attempt->predictions.name,
           .place = "task " + task.id,
           .message = "Its cases or classes are not those of the benchmark and its other entries.",
           .remedy = cause.empty() ? "Use the same case ids and column names." : cause}}});
  }
}

void drop_unlisted(const ListedCases& listed, bool has_patients, std::span<ImportedEntry> entries,
                   Diagnostics& warnings) {
  if (!listed) return;
  std::map<std::string, std::size_t> holders;
  for (const ImportedEntry& entry : entries) {
    for (const std::string& id : cases_in(entry)) ++holders[id];
  }
  for (ImportedEntry& entry : entries) {
    std::vector<std::string> surplus = names_without(cases_in(entry), *listed);
    // A case with no row has no patient.
    std::erase_if(surplus, [&](const std::string& id) {
      return !has_patients && holders[id] == entries.size();
    });
    if (surplus.empty()) continue;
    for (auto& [metric, sheet] : entry.sheets) {
      for (const std::string& id : surplus) sheet.cases.erase(id);
    }
    warnings.warn(
        {.code = "surplus-case",
         .file = entry.attempt->predictions.name,
         .message = formatted("Not in the task's metadata, and left out: {}.", list_some(surplus)),
         .remedy = "If they count, give them rows in metadata.csv."});
  }
}

void fill_with_worst(const Task& task, std::span<ImportedEntry> entries, Diagnostics& warnings) {
  Names case_ids;
  for (const ImportedEntry& entry : entries) case_ids.merge(cases_in(entry));
  for (const Metric& metric : imported_metrics(task)) {
    Scored scored;
    for (const ImportedEntry& entry : entries) {
      if (!entry.sheets.contains(metric.id) || metric.descriptive) continue;
      const ScoreSheet& sheet = entry.sheets.at(metric.id);
      for (std::size_t at = 0; at < sheet.classes.size(); ++at) {
        auto& named = scored.try_emplace(to_lower(sheet.classes[at]), sheet.classes[at], Names())
                          .first->second;
        for (const auto& [id, values] : sheet.cases) {
          if (!std::isnan(values[at])) named.second.insert(id);
        }
      }
    }
    for (ImportedEntry& entry : entries) {
      if (scored.empty()) break;
      const Names lacking =
          fill_sheet(entry.sheets[metric.id], scored, case_ids, worst_value(metric));
      if (!entry.complete_cases) entry.complete_cases = case_ids.size() - lacking.size();
      if (lacking.empty()) continue;
      warnings.warn(
          {.code = "uneven-blanks",
           .file = entry.attempt->predictions.name,
           .message = formatted("{} lacks values that other entries have, in {}. They score {}.",
                                metric.id, counted(lacking.size(), "case"),
                                format_real(worst_value(metric))),
           .remedy = "Fill them in. If another entry has made cases or classes up, list the real "
                     "ones in metadata.csv and benchmark.json."});
    }
  }
}

}  // namespace voxtally
