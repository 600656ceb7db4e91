#include <algorithm>

#include "base/format.hpp"
#include "io/tables/csv.hpp"
#include "report/analysis/study.hpp"
#include "report/ranking.hpp"
#include "stats/pairs.hpp"
#include "stats/ranks.hpp"

namespace voxtally {
namespace {

/// Each model on all the cases that it has, with no draws.
struct OwnCases {
  OwnCases(const ImportedScores& scores, ThreadPool& pool)
      : sampler(settings, pool), study(all_entries(scores.own), sampler) {}

  [[nodiscard]] std::vector<stats::MetricFit> fits(const Metric& metric) const {
    std::vector<stats::MetricFit> found;
    for (const stats::Runs& runs : study.runs) found.push_back(study.fit(metric, runs));
    return found;
  }

  StatisticsSpec settings{.draws = 0};
  stats::Sampler sampler;
  stats::Study study;
};

void append_pairs(std::string& out, std::span<const std::string> ids, const std::string& prefix,
                  const stats::PairTests& tests) {
  for (std::size_t better = 0; better < ids.size(); ++better) {
    for (std::size_t worse = 0; worse < ids.size(); ++worse) {
      if (better == worse) continue;
      const std::size_t at = tests.at(better, worse);
      out += formatted("{},{},{},{},{},{}\n", prefix, csv_text(ids[better]), csv_text(ids[worse]),
                       tests.pairs[at], format_real(tests.p[at]), format_real(tests.p_holm[at]));
    }
  }
}

}  // namespace

TaskRanking rank_imported(const ImportedScores& scores, const StatisticsSpec& settings,
                          ThreadPool& pool, std::size_t most_classes) {
  const Entries entries = all_entries(scores.common);
  TaskRanking ranking = std::move(
      rank_models({.statistics = settings}, {&entries, 1}, pool, most_classes).tasks.front());

  const OwnCases own(scores, pool);
  const Metric& metric = own.study.ranking_metric();
  std::vector<stats::Estimate> own_scores;
  for (const stats::MetricFit& fit : own.fits(metric)) own_scores.push_back(fit.aggregate());
  const std::vector<std::size_t> ranks = ranks_of(own_scores, metric.better);
  for (Standing& standing : ranking.standings.models) {
    const std::size_t model = std::ranges::find(own.study.ids, standing.id) - own.study.ids.begin();
    standing.coverage = {scores.covered_cases[model], own.study.rows.size(),
                         own_scores[model].value, ranks[model]};
  }
  return ranking;
}

std::string pairs_csv(const ImportedScores& scores, ThreadPool& pool) {
  const OwnCases own(scores, pool);
  const stats::Study& study = own.study;
  std::string out = "metric,class,better,worse,pairs,p,p_holm\n";
  for (const Metric& metric : study.metrics) {
    if (metric.descriptive) continue;
    const std::vector<stats::MetricFit> fits = own.fits(metric);
    for (std::size_t output = 0; output < study.outputs.size(); ++output) {
      stats::ComparedModels contenders{
          .metric = metric, .rows = study.rows, .resampler = &study.resampler};
      for (const stats::MetricFit& fit : fits) {
        contenders.scores.push_back(fit.estimate(output));
        contenders.values.push_back(case_values(fit, metric, output, study.rows.size()));
      }
      append_pairs(out, study.ids, csv_text(metric.id) + "," + csv_text(study.outputs[output]),
                   stats::PairTests(contenders, pool));
    }
  }
  return out;
}

}  // namespace voxtally
