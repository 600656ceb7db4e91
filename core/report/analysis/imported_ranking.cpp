#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/format.hpp"
#include "io/tables/csv.hpp"
#include "metrics/estimators.hpp"
#include "report/analysis/imported.hpp"
#include "report/analysis/score_json.hpp"
#include "report/analysis/task_ranking.hpp"
#include "report/report.hpp"
#include "stats/pairs.hpp"
#include "stats/ranks.hpp"

namespace voxtally {
namespace stats {
namespace {

// No file can have this name.
constexpr const char* kMissed = "/missed";

std::vector<std::string> pick(const std::vector<std::string>& values, RowSpan rows) {
  std::vector<std::string> picked;
  for (const std::uint32_t row : rows) picked.push_back(values[row]);
  return picked;
}

Cohort select_rows(const Cohort& cohort, RowSpan rows) {
  Cohort selected{pick(cohort.case_ids, rows), pick(cohort.patients, rows)};
  for (const auto& [name, values] : cohort.attributes)
    selected.attributes[name] = pick(values, rows);
  return selected;
}

std::vector<std::string> distinct(const std::vector<std::string>& values) {
  const std::set<std::string> sorted(values.begin(), values.end());
  return {sorted.begin(), sorted.end()};
}

// An overlap of 0 is a missed structure.
bool zero_is_a_miss(const Metric& metric) {
  return metric.better == Direction::kHigher && metric.lowest == 0 && std::isfinite(metric.highest);
}

std::vector<CaseTable> common_tables(const ImportedScores& scores) {
  std::map<std::pair<std::string, std::string>, std::vector<bool>> shared;
  std::vector<CaseTable> tables;
  for (const ImportedModel& model : scores.models) {
    std::vector<Column> columns;
    for (const Column& column : model.table.columns) {
      std::vector<bool>& kept = shared[{column.class_name, column.quantity}];
      if (kept.empty()) kept = shared_cells(scores, column.class_name, column.quantity);
      std::vector<double> values(kept.size(), kUndefined);
      for (std::size_t at = 0; at < kept.size(); ++at) {
        if (kept[at]) values[at] = column.cell(scores.common_rows[at])[0];
      }
      columns.push_back(value_column(column.class_name, column.quantity, values));
      if (column.quantity != scores.metrics[0].id) continue;
      Column missed = columns.back();
      missed.quantity = kMissed;
      for (double& value : missed.numbers) value = value == 0 ? 1 : 0;
      columns.push_back(std::move(missed));
    }
    tables.push_back(value_table(model.table.classes, std::move(columns)));
  }
  return tables;
}

// Every case that any model has, with no draws.
Resampler all_cases(const ImportedScores& scores) {
  return {nullptr, draw_positions(scores.cohort.patients, distinct(scores.cohort.patients), false)};
}

std::vector<MetricFit> own_fits(const ImportedScores& scores, const Metric& metric,
                                const Resampler& resampler, ThreadPool& pool) {
  const Rows rows = all_rows(resampler.row_count());
  std::vector<MetricFit> fits;
  for (const ImportedModel& model : scores.models) {
    fits.push_back(MetricFit::of(metric, Runs{&model.table}, rows, resampler, pool));
  }
  return fits;
}

void add_coverage(Json& ranking, const ImportedScores& scores, ThreadPool& pool) {
  std::vector<Estimate> own;
  for (const MetricFit& fit : own_fits(scores, scores.metrics[0], all_cases(scores), pool)) {
    own.push_back(fit.aggregate());
  }
  const std::vector<std::size_t> ranks = ranks_of(own, scores.metrics[0].better);
  for (Json& standing : ranking["models"]) {
    const std::size_t model =
        std::ranges::find(scores.models, standing["id"].get<std::string>(), &ImportedModel::id) -
        scores.models.begin();
    standing["coverage"] = {{"cases", scores.models[model].covered_cases},
                            {"of", scores.cohort.case_ids.size()},
                            {"own_score", number_json(own[model].value)},
                            {"own_rank", ranks[model] > 0 ? Json(ranks[model]) : Json()}};
  }
}

void append_pairs(std::string& out, const ImportedScores& scores, const std::string& prefix,
                  const PairTests& tests) {
  std::vector<std::string> ids;
  for (const ImportedModel& model : scores.models) ids.push_back(csv_text(model.id));
  for (std::size_t better = 0; better < ids.size(); ++better) {
    for (std::size_t worse = 0; worse < ids.size(); ++worse) {
      if (better == worse) continue;
      const std::size_t at = tests.at(better, worse);
      out += formatted("{},{},{},{},{},{}\n", prefix, ids[better], ids[worse], tests.pairs[at],
                       format_real(tests.p[at]), format_real(tests.p_holm[at]));
    }
  }
}

}  // namespace
}  // namespace stats

Json rank_imported(const ImportedScores& scores, const StatisticsSpec& settings, ThreadPool& pool,
                   bool every_class) {
  const Cohort cohort = stats::select_rows(scores.cohort, scores.common_rows);
  const std::vector<std::string> patients = stats::distinct(cohort.patients);
  const std::vector<CaseTable> tables = stats::common_tables(scores);
  TaskEntries entries{&scores.task, &cohort, patients};
  for (std::size_t model = 0; model < tables.size(); ++model) {
    entries.entrants.push_back({scores.models[model].id, {&tables[model]}});
  }
  stats::Measures measures{scores.metrics};
  if (stats::zero_is_a_miss(scores.metrics[0])) {
    measures.missed = Metric{.prepare = mean_of(stats::kMissed)};
  }
  stats::Sampler sampler(settings, pool);
  stats::Study study(entries, std::move(measures), sampler);
  study.subgroups_by_class = every_class || study.aggregate() <= stats::kMostBoardClasses;
  stats::TaskScores unused;
  Json ranking = rank_task(study, unused);
  stats::add_coverage(ranking, scores, pool);
  return ranking;
}

std::string pairs_csv(const ImportedScores& scores, ThreadPool& pool) {
  const stats::Resampler resampler = stats::all_cases(scores);
  std::vector<std::string> outputs = scores.models[0].table.classes;
  outputs.emplace_back(kAllClasses);
  std::string out = "metric,class,better,worse,pairs,p,p_holm\n";
  for (const Metric& metric : scores.metrics) {
    const std::vector<stats::MetricFit> fits = stats::own_fits(scores, metric, resampler, pool);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      stats::Contenders contenders{.metric = metric,
                                   .rows = stats::all_rows(resampler.row_count()),
                                   .resampler = &resampler};
      for (const stats::MetricFit& fit : fits) {
        contenders.scores.push_back(fit.estimate(output));
        contenders.values.push_back(case_values(fit, metric, output, resampler.row_count()));
      }
      stats::append_pairs(out, scores, csv_text(metric.id) + "," + csv_text(outputs[output]),
                          stats::PairTests(contenders, pool));
    }
  }
  return out;
}

std::string ranking_summary_csv(const Json& ranking) {
  std::string out = "model,subgroup,class,metric,value,low,high,n\n";
  for (const Json& model : ranking.at("models")) {
    for (const Json& score : model.at("scores")) {
      out += csv_text(model.at("id").get<std::string>());
      for (const char* key : {"subgroup", "class", "metric"}) {
        out += "," + csv_text(score.at(key).get<std::string>());
      }
      for (const char* key : {"value", "low", "high", "n"}) {
        out += "," + format_real(number_or_undefined(score.at(key)));
      }
      out += '\n';
    }
  }
  return out;
}

}  // namespace voxtally
