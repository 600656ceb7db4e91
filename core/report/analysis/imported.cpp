#include "report/analysis/imported.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>

#include "base/format.hpp"
#include "base/text.hpp"
#include "dataset/coverage.hpp"
#include "evaluation/metadata.hpp"
#include "evaluation/score_sheet.hpp"
#include "io/files/paths.hpp"
#include "io/tables/csv.hpp"
#include "metrics/estimators.hpp"
#include "report/analysis/study.hpp"

namespace voxtally {
namespace {

using stats::ScoreSheet;
using stats::Sheets;

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::any_of(names,
                             [&](const auto& one) { return equal_ignoring_case(one, name); });
}

// The ranking metric first: the first that is wanted, else Dice, else the first that all have.
std::vector<std::string> metric_ids(std::span<const std::string> models,
                                    std::span<const Sheets> sheets, std::string_view ranking,
                                    Diagnostics& problems) {
  std::map<std::string, std::vector<std::string>> lacking;
  if (!ranking.empty()) lacking[to_lower(ranking)];
  for (const Sheets& own : sheets) {
    for (const auto& [id, sheet] : own) lacking[id];
  }
  std::vector<std::string> ids;
  for (auto& [id, without] : lacking) {
    ids.push_back(id);
    for (std::size_t model = 0; model < models.size(); ++model) {
      if (!sheets[model].contains(id)) without.push_back(models[model]);
    }
  }
  std::ranges::stable_sort(ids, {}, [&](const std::string& id) {
    return std::tuple(!equal_ignoring_case(id, ranking), !lacking[id].empty(),
                      id != "dice" && id != "dsc");
  });
  for (const std::string& id : ids) {
    if (lacking[id].empty()) continue;
    problems.add({.code = "missing-metric",
                  .message = formatted("There is no {}.csv for {}.", id, list_some(lacking[id])),
                  .remedy = id == ids[0] ? "Add it, or rank by a metric that every model has."
                                         : "Add it to have that score for every model.",
                  .severity = id == ids[0] ? Severity::kError : Severity::kWarning});
  }
  return ids;
}

// A table in percent would beat every table in fractions. True where all are in percent.
bool in_percent(const std::string& id, std::span<const Sheets> sheets, Diagnostics& problems) {
  std::vector<std::string> percent;
  std::vector<std::string> fractions;
  for (const Sheets& own : sheets) {
    if (!own.contains(id)) continue;
    double largest = 0;
    for (const auto& [case_id, values] : own.at(id).cases) {
      for (const double value : values) largest = std::max(largest, value);
    }
    if (largest > 0) (largest > 2 ? percent : fractions).push_back(own.at(id).file_name);
  }
  if (percent.empty() || fractions.empty()) return !percent.empty();
  problems.add({.code = "mixed-units",
                .file = percent[0],
                .message = formatted("{} looks like percent here, and like fractions in {}.", id,
                                     list_some(fractions, 3)),
                .remedy = "Write all the tables of a metric as fractions, or all in percent."});
  return true;
}

Metric describe_metric(const std::string& id, const ImportOptions& options,
                       std::span<const Sheets> sheets, Diagnostics& problems) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  const std::optional<Metric> known = stats::known_metric(id);
  Metric metric = known.value_or(Metric{.title = id, .lowest = -kUnbounded, .highest = kUnbounded});
  if (lists(options.lower_is_better, id)) {
    metric.better = Direction::kLower;
  } else if (!known) {
    problems.warn(
        {.code = "unknown-metric",
         .message = formatted("{} is not a metric that voxtally knows, so higher is taken to "
                              "be better.",
                              id),
         .remedy = formatted("If it is not, give --lower-is-better {}.", id)});
  }
  if (metric.highest == 1 && in_percent(id, sheets, problems)) {
    metric.lowest *= 100;
    metric.highest = 100;
    metric.unit = "%";
  }
  metric.id = id;
  for (const Sheets& own : sheets) {
    if (own.contains(id)) check_range(metric, own.at(id), problems);
  }
  metric.undefined_reason = "No case has a value from every model.";
  // Another tool's blank may as well be a failure as a structure rightly left out.
  metric.blank_is_best = false;
  metric.prepare = mean_of(id);
  return metric;
}

// In order of first appearance. Each sheet takes the first spelling of a class, in any letter case.
std::vector<std::string> gather_classes(std::span<Sheets> sheets) {
  std::vector<std::string> classes;
  std::map<std::string, std::string> spellings{
      {std::string(kAllClasses), std::string(kAllClasses)}};
  for (Sheets& own : sheets) {
    for (auto& [metric, sheet] : own) {
      for (std::string& name : sheet.classes) {
        const auto [spelling, is_new] = spellings.try_emplace(to_lower(name), name);
        if (is_new) classes.push_back(name);
        name = spelling->second;
      }
    }
  }
  return classes;
}

ImportedModel tabulate(const std::string& id, const Sheets& sheets,
                       const std::vector<std::string>& classes,
                       const std::vector<std::string>& case_ids) {
  std::vector<Column> columns;
  std::vector<std::size_t> sheets_with_row(case_ids.size());
  for (const auto& [metric, sheet] : sheets) {
    std::vector by_class(sheet.classes.size(), std::vector<double>(case_ids.size(), kUndefined));
    std::size_t row = 0;
    for (const auto& [case_id, values] : sheet.cases) {
      while (case_ids[row] != case_id) ++row;
      ++sheets_with_row[row];
      for (std::size_t at = 0; at < values.size(); ++at) by_class[at][row] = values[at];
    }
    for (std::size_t at = 0; at < by_class.size(); ++at) {
      columns.push_back(stats::value_column(sheet.classes[at], metric, by_class[at]));
    }
  }
  ImportedModel model{id, stats::value_table(classes, std::move(columns))};
  for (std::uint32_t row = 0; row < case_ids.size(); ++row) {
    if (sheets_with_row[row] > 0) model.rows.push_back(row);
  }
  return model;
}

stats::Rows common_rows(std::span<const ImportedModel> models,
                        const std::vector<std::string>& case_ids) {
  const auto ids_of = [&](stats::RowSpan rows) {
    std::vector<std::string> ids;
    for (const std::uint32_t row : rows) ids.push_back(case_ids[row]);
    return ids;
  };
  stats::Rows common = stats::all_rows(case_ids.size());
  for (const ImportedModel& model : models) {
    const stats::Rows lost = stats::rows_without(common, model.rows);
    // Cases that are only spelt otherwise would silently leave the ranking.
    const std::string cause =
        explain_unmatched(ids_of(lost), ids_of(stats::rows_without(model.rows, common)));
    if (lost.size() == common.size() || !cause.empty()) {
      fail({.code = "no-common-cases",
            .message = formatted("{} {} of the cases that the other tables share, such as {}.",
                                 model.id, lost.size() == common.size() ? "has none" : "lacks some",
                                 case_ids[lost[0]]),
            .remedy = cause.empty() ? "Use the same case ids in all tables." : cause});
    }
    common = stats::rows_without(common, lost);
  }
  return common;
}

// A row of blanks is no coverage, unless no model has a value for that case.
void count_covered_cases(ImportedScores& scores, std::size_t case_count) {
  std::vector has_value(scores.models.size(), std::vector<bool>(case_count));
  std::vector<bool> any_has_value(case_count);
  for (std::size_t model = 0; model < has_value.size(); ++model) {
    for (const Column& column : scores.models[model].table.columns) {
      for (std::size_t row = 0; column.quantity == scores.metrics[0].id && row < case_count;
           ++row) {
        if (!column.cell(row).empty()) has_value[model][row] = any_has_value[row] = true;
      }
    }
  }
  for (std::size_t model = 0; model < has_value.size(); ++model) {
    for (const std::uint32_t row : scores.models[model].rows) {
      if (has_value[model][row] || !any_has_value[row]) ++scores.models[model].covered_cases;
    }
  }
}

std::vector<bool> filled_cells(const ImportedScores& scores, const ImportedModel& model,
                               const std::string& class_name, const std::string& metric) {
  const Column* column = model.table.find(class_name, metric);
  std::vector<bool> filled;
  for (const std::uint32_t row : scores.common_rows) {
    filled.push_back(column != nullptr && !column->cell(row).empty());
  }
  return filled;
}

void require_shared_scores(const ImportedScores& scores) {
  const std::string& metric = scores.metrics[0].id;
  for (const Column& column : scores.models[0].table.columns) {
    if (column.quantity != metric) continue;
    const std::vector<bool> shared = shared_cells(scores, column.class_name, metric);
    if (std::find(shared.begin(), shared.end(), true) != shared.end()) return;
  }
  fail({.code = "no-common-cases",
        .message = formatted("There is no case and class for which every model has a {}.", metric),
        .remedy = "Give the columns the same names in all tables, and fill in the blanks."});
}

void warn_of_blanks(const ImportedScores& scores, Diagnostics& diagnostics) {
  for (const Metric& metric : scores.metrics) {
    std::size_t dropped = 0;
    std::set<std::string> culprits;
    for (const std::string& name : scores.models[0].table.classes) {
      std::vector<bool> any(scores.common_rows.size());
      std::vector<std::vector<bool>> filled;
      for (const ImportedModel& model : scores.models) {
        filled.push_back(filled_cells(scores, model, name, metric.id));
        std::transform(any.begin(), any.end(), filled.back().begin(), any.begin(),
                       std::logical_or());
      }
      for (std::size_t model = 0; model < filled.size(); ++model) {
        const ImportedModel& own = scores.models[model];
        if (own.has(metric.id) && filled[model] != any) culprits.insert(own.id);
      }
      dropped += std::count(any.begin(), any.end(), true);
      const std::vector<bool> shared = shared_cells(scores, name, metric.id);
      dropped -= std::count(shared.begin(), shared.end(), true);
    }
    if (dropped == 0) continue;
    diagnostics.warn(
        {.code = "uneven-blanks",
         .message = formatted("{} has no value in {} where other models have one, so the "
                              "ranking leaves these out for all. The blanks are in {}.",
                              metric.id, counted(dropped, "cell"),
                              list_some(std::vector(culprits.begin(), culprits.end()))),
         .remedy = "If a blank stands for a failure, write the worst score there."});
  }
}

}  // namespace

Sheets read_sheets(const ModelFiles& model,
                   const std::function<bool(const std::string&)>& is_wanted,
                   Diagnostics& problems) {
  Sheets sheets;
  std::set<std::string> seen;
  for (const File& file : model.files.files) {
    if (!is_table_file(file.path)) continue;
    const std::string_view name = base_name(file.path);
    const std::string metric = to_lower(name.substr(0, name.rfind('.')));
    if (!is_wanted(metric)) continue;
    if (seen.insert(metric).second) {
      problems.attempt([&] { sheets.try_emplace(metric, file, problems); });
    } else {
      problems.add({.code = "repeated-metric",
                    .file = file.name,
                    .message = formatted("{} has another table of {}.", model.id, metric),
                    .remedy = "Keep one table for each model and metric."});
    }
  }
  if (seen.empty()) {
    problems.add({.code = "no-scores",
                  .file = model.files.name,
                  .message = formatted("{} has no table of scores.", model.id),
                  .remedy = "Name each table after its metric, as in <model>/dice.csv."});
  }
  return sheets;
}

// Other tools write -1 for a failure, which as a distance would win.
void check_range(const Metric& metric, const ScoreSheet& sheet, Diagnostics& problems) {
  const double rounding = std::isfinite(metric.highest) ? metric.highest / 100 : 0;
  for (const auto& [case_id, values] : sheet.cases) {
    for (const double value : values) {
      if (!(value < metric.lowest - rounding || value > metric.highest + rounding)) continue;
      problems.add({.code = "not-a-number",
                    .file = sheet.file_name,
                    .place = "case " + case_id,
                    .message = formatted("{} cannot be {}.", metric.id, format_real(value)),
                    .remedy = "If it stands for a failure, write the worst real score instead."});
    }
  }
}

bool ImportedModel::has(const std::string& metric) const {
  return std::ranges::binary_search(table.columns, metric, {}, &Column::quantity);
}

std::vector<bool> shared_cells(const ImportedScores& scores, const std::string& class_name,
                               const std::string& metric) {
  std::vector<bool> shared(scores.common_rows.size(), true);
  for (const ImportedModel& model : scores.models) {
    if (!model.has(metric)) continue;
    const std::vector<bool> filled = filled_cells(scores, model, class_name, metric);
    std::transform(shared.begin(), shared.end(), filled.begin(), shared.begin(),
                   std::logical_and());
  }
  return shared;
}

std::vector<ModelFiles> find_models(const Source& folder) {
  std::set<std::string> paths;
  for (const File& file : folder.files) {
    const std::size_t slash = file.path.rfind('/');
    if (is_table_file(file.path) && slash != std::string::npos)
      paths.insert(file.path.substr(0, slash));
  }
  if (paths.empty()) {
    fail({.code = "no-scores",
          .file = folder.name,
          .message = "There are no tables in subfolders here.",
          .remedy = "Lay the scores out as FOLDER/<model>/<metric>.csv, and give FOLDER."});
  }
  // The folders that wrap all models, as in a zip, are no part of their names.
  std::size_t wrapper = 0;
  for (std::size_t slash = 0; (slash = paths.begin()->find('/', slash)) != std::string::npos;) {
    const std::string prefix = paths.begin()->substr(0, ++slash);
    if (paths.rbegin()->starts_with(prefix)) wrapper = slash;
  }
  std::vector<ModelFiles> models;
  for (const std::string& path : paths) {
    Source files = folder.at(path);
    std::erase_if(files.files, [](const File& file) { return base_name(file.path) != file.path; });
    models.push_back({path.substr(wrapper), std::move(files)});
  }
  return models;
}

ImportedScores import_scores(std::span<const ModelFiles> models, const ImportOptions& options,
                             Diagnostics& diagnostics) {
  Diagnostics problems;
  std::vector<std::string> ids;
  std::vector<Sheets> sheets;
  for (const ModelFiles& model : models) {
    ids.push_back(model.id);
    sheets.push_back(read_sheets(model, [](const std::string&) { return true; }, problems));
  }
  problems.throw_if_errors();
  for (const Problem& warning : problems.problems()) diagnostics.add(warning);
  return join_sheets(ids, std::move(sheets), options, diagnostics);
}

ImportedScores join_sheets(std::span<const std::string> models, std::vector<Sheets> sheets,
                           const ImportOptions& options, Diagnostics& diagnostics) {
  Diagnostics problems;
  ImportedScores scores{.task = options.task};
  const std::string& ranking = options.ranking_metric;
  for (const std::string& id : metric_ids(models, sheets, ranking, problems)) {
    scores.metrics.push_back(describe_metric(id, options, sheets, problems));
  }
  problems.throw_if_errors();
  for (const Problem& warning : problems.problems()) diagnostics.add(warning);

  std::set<std::string_view> all_cases;
  for (const Sheets& own : sheets) {
    for (const auto& [metric, sheet] : own) {
      for (const auto& [case_id, values] : sheet.cases) all_cases.insert(case_id);
    }
  }
  const std::vector<std::string> classes = gather_classes(sheets);
  const std::vector<std::string> case_ids(all_cases.begin(), all_cases.end());
  for (std::size_t model = 0; model < models.size(); ++model) {
    scores.models.push_back(tabulate(models[model], sheets[model], classes, case_ids));
  }
  count_covered_cases(scores, case_ids.size());
  scores.common_rows = common_rows(scores.models, case_ids);
  require_shared_scores(scores);
  scores.cohort = read_cohort(options.task, case_ids, options.metadata, diagnostics);
  warn_of_blanks(scores, diagnostics);
  return scores;
}

}  // namespace voxtally
