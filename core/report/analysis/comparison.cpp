// Two sets of scores side by side: two models on the same cases, or one model on two splits.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/format.hpp"
#include "report/analysis/analysis.hpp"
#include "report/analysis/ranking.hpp"
#include "report/analysis/score_json.hpp"
#include "stats/corrections.hpp"
#include "stats/pairs.hpp"

namespace voxtally {
namespace stats {
namespace {

struct Duel {
  std::size_t output = 0;
  Contenders models{};
  PairedTest test{};
  double p = kUndefined;
  double p_holm = kUndefined;
};

Duel duel(const Study& study, const Metric& metric, std::span<const MetricFit> fits,
          std::size_t output) {
  Contenders models{.metric = metric, .rows = study.rows, .resampler = &study.resampler};
  for (const MetricFit& fit : fits) {
    models.scores.push_back(fit.estimate(output));
    models.values.push_back(case_values(fit, metric, output, study.rows.size()));
    models.patients =
        std::max(models.patients, Usage(fit, output, study.resampler).whole().patients);
  }
  if (models.values[0].empty() || models.values[1].empty()) models.values.clear();
  const PairedTest test = test_pair(models, 0, 1);
  return {output, std::move(models), test, test.two_sided(), test.two_sided()};
}

Json duel_json(const Study& study, const Duel& duel) {
  const std::vector<Estimate>& scores = duel.models.scores;
  const Summary difference = summarise(difference_of(scores[0], scores[1]));
  const char* better = duel.test.p_greater < duel.test.p_less ? "first" : "second";
  return {{"metric", duel.models.metric.id},
          {"class", study.outputs[duel.output]},
          {"first", number_json(scores[0].value)},
          {"second", number_json(scores[1].value)},
          {"difference", interval_json(difference.value, difference.interval)},
          {"test", duel.models.values.empty() ? "bootstrap" : "wilcoxon"},
          {"pairs", duel.test.pairs},
          {"p", number_json(duel.p)},
          {"p_holm", number_json(duel.p_holm)},
          {"better", duel.p_holm < kAlpha ? Json(better) : Json()}};
}

std::vector<MetricFit> fit_two(const Study& study, const Metric& metric, std::size_t first) {
  const std::vector<Entrant>& entrants = study.entries.entrants;
  return {study.fit(metric, entrants[first].runs), study.fit(metric, entrants[first + 1].runs)};
}

Json compare_two(const Study& study) {
  Json scores = Json::array();
  for (const Metric& metric : study.metrics) {
    if (metric.descriptive) continue;
    const std::vector<MetricFit> fits = fit_two(study, metric, 0);
    scores.push_back(duel_json(study, duel(study, metric, fits, study.aggregate())));
    std::vector<Duel> classes;
    std::vector<double> p_values;
    for (std::size_t output = 0; output < study.aggregate(); ++output) {
      if (!fits[0].estimator().reports(output)) continue;
      classes.push_back(duel(study, metric, fits, output));
      p_values.push_back(classes.back().p);
    }
    const std::vector<double> adjusted = holm(p_values);
    for (std::size_t index = 0; index < classes.size(); ++index) {
      classes[index].p_holm = adjusted[index];
      scores.push_back(duel_json(study, classes[index]));
    }
  }
  return scores;
}

// Where the files decide the classes, two submissions may have found different ones.
std::vector<CaseTable> with_same_classes(TaskEntries& entries) {
  std::vector<std::string> classes;
  std::size_t runs = 0;
  for (const Entrant& entrant : entries.entrants) {
    runs += entrant.runs.size();
    for (const std::string& name : entrant.runs[0]->classes) {
      if (std::ranges::count(classes, name) == 0) classes.push_back(name);
    }
  }
  std::vector<CaseTable> copies;
  copies.reserve(runs);
  for (Entrant& entrant : entries.entrants) {
    for (const CaseTable*& table : entrant.runs) {
      if (table->classes == classes) continue;
      table = &copies.emplace_back(*table);
      copies.back().classes = classes;
    }
  }
  return copies;
}

Json shift_json(const Study& inside, const Entrant& home, const Study& outside,
                const Entrant& away) {
  const Metric& metric = inside.ranking_metric();
  const MetricFit before = inside.fit(metric, home.runs);
  const MetricFit after = outside.fit(metric, away.runs);
  Json classes = Json::array();
  for (std::size_t output = 0; output < inside.outputs.size(); ++output) {
    const std::size_t there =
        std::ranges::find(outside.outputs, inside.outputs[output]) - outside.outputs.begin();
    if (there == outside.outputs.size() || !before.estimator().reports(output)) continue;
    const Estimate first = before.estimate(output);
    Estimate second = after.estimate(there);
    // Both splits read one random stream, so like-numbered draws would not be independent.
    std::ranges::reverse(second.draws);
    const Summary change = summarise(difference_of(second, first));
    classes.push_back(
        {{"class", inside.outputs[output]},
         {"inside", number_json(first.value)},
         {"outside", number_json(second.value)},
         {"inside_patients", Usage(before, output, inside.resampler).whole().patients},
         {"outside_patients", Usage(after, there, outside.resampler).whole().patients},
         {"change", interval_json(change.value, change.interval)}});
  }
  return {{"id", home.id}, {"metric", metric.id}, {"classes", std::move(classes)}};
}

}  // namespace
}  // namespace stats

Json compare_submissions(const Evidence& first, const Evidence& second, ThreadPool& pool) {
  stats::Sampler sampler(first.benchmark->statistics, pool);
  Json tasks = Json::array();
  for (const TaskEvidence& one : first.tasks) {
    for (const TaskEvidence& other : second.tasks) {
      if (other.task->id != one.task->id) continue;
      if (other.cohort.case_ids != one.cohort.case_ids) {
        fail({.code = "different-cases",
              .message = formatted("The two submissions to '{}' were scored on different cases.",
                                   one.task->id),
              .remedy = "Score both against the same references."});
      }
      TaskEntries entries = stats::entries_of(one);
      entries.entrants.push_back(stats::entries_of(other).entrants[0]);
      const std::vector<CaseTable> copies = stats::with_same_classes(entries);
      tasks.push_back(
          {{"id", one.task->id}, {"scores", stats::compare_two(stats::Study(entries, sampler))}});
    }
  }
  return {{"tasks", std::move(tasks)}};
}

Json compare_in_turn(const StatisticsSpec& settings, const TaskEntries& entries, ThreadPool& pool) {
  Json scores = Json::array();
  if (entries.entrants.empty()) return scores;
  stats::Sampler sampler(settings, pool);
  const stats::Study study(entries, sampler);
  const Metric& metric = study.ranking_metric();
  for (std::size_t first = 0; first + 1 < entries.entrants.size(); first += 2) {
    const auto fits = stats::fit_two(study, metric, first);
    scores.push_back(stats::duel_json(study, stats::duel(study, metric, fits, study.aggregate())));
  }
  return scores;
}

Json shift_between(const StatisticsSpec& settings, const TaskEntries& inside,
                   const TaskEntries& outside, ThreadPool& pool) {
  Json shifts = Json::array();
  if (inside.entrants.empty() || outside.entrants.empty()) return shifts;
  stats::Sampler sampler(settings, pool);
  const stats::Study home(inside, sampler);
  const stats::Study away(outside, sampler);
  for (const Entrant& entrant : inside.entrants) {
    const auto there = std::ranges::find(outside.entrants, entrant.id, &Entrant::id);
    if (there == outside.entrants.end()) continue;
    shifts.push_back(stats::shift_json(home, entrant, away, *there));
  }
  return shifts;
}

}  // namespace voxtally
