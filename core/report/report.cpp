#include "report/report.hpp"

#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/version.hpp"
#include "evaluation/describe.hpp"
#include "io/tables/csv.hpp"
#include "report/case_values.hpp"
#include "tasks/registry.hpp"

namespace voxtally {
namespace {

void make_room(Json& object, std::size_t more_keys) {
  object.get_ref<Json::object_t&>().reserve(object.size() + more_keys);
}

Json hashes_json(const InputHashes& hashes) {
  Json files = Json::array();
  for (const auto& [key, hash] : hashes.files) files.push_back({{"key", key}, {"sha256", hash}});
  return {{"sha256", hashes.sha256}, {"files", std::move(files)}};
}

Json run_json(const TaskSpec& spec, std::span<const Metric> metrics, const RunEvidence& run) {
  Json values = Json::array();
  for (const CaseValues& own : case_values(metrics, run.table)) {
    Json& list = values.emplace_back(object_for(3));
    list["metric"] = own.metric;
    list["class"] = own.class_name;
    list["values"] = own.values;
  }
  const auto figures_of = task_kind(spec.kind).figures;
  const Figures figures = figures_of != nullptr ? figures_of(spec, run.table) : Figures{};
  Json curves = Json::array();
  for (const Curve& curve : figures.curves) {
    curves.push_back({{"type", curve.type},
                      {"class", curve.class_name},
                      {"x_label", curve.x_label},
                      {"y_label", curve.y_label},
                      {"points", curve.points}});
  }
  return {{"name", run.name},
          {"inputs", hashes_json(run.inputs)},
          {"tallies", run.table.tallies},
          {"case_values", std::move(values)},
          {"curves", std::move(curves)},
          {"confusion", figures.confusion}};
}

Json task_json(const TaskEvidence& evidence, const Json& analysis) {
  const Task& task = *evidence.task;
  const std::vector<Metric> metrics = task_metrics(evidence);
  Json out{{"id", task.id},
           {"title", task.title},
           {"kind", task.spec.kind},
           {"dataset", task.dataset},
           {"conventions", describe_conventions(task.spec)},
           {"cases", evidence.cohort.case_ids.size()},
           {"patients", patient_count(evidence.cohort)},
           {"classes", evidence.runs.front().table.classes},
           {"metrics", describe_metrics(metrics)}};
  make_room(out, analysis.size() + 4);
  out.update(analysis);
  out["reference"] = hashes_json(evidence.reference);
  out["metadata_sha256"] =
      evidence.metadata_sha256.empty() ? Json() : Json(evidence.metadata_sha256);
  out["case_ids"] = evidence.cohort.case_ids;
  for (const RunEvidence& run : evidence.runs) {
    out["runs"].push_back(run_json(task.spec, metrics, run));
  }
  return out;
}

bool has_definition(const Evidence& evidence) { return !evidence.benchmark->id.empty(); }

}  // namespace

double number_or_undefined(const Json& value) {
  return value.is_number() ? value.get<double>() : kUndefined;
}

std::vector<Metric> task_metrics(const TaskEvidence& evidence) {
  return reported_metrics(evidence.task->spec, evidence.runs.front().table);
}

Json report_json(const Evidence& evidence, const Json& analysis) {
  const Benchmark& benchmark = *evidence.benchmark;
  Json report{
      {"format", "voxtally-report"},
      {"version", 1},
      {"evaluator", version()},
      {"benchmark", nullptr},
      {"split", nullptr},
      {"bootstrap", {{"draws", benchmark.statistics.draws}, {"seed", benchmark.statistics.seed}}}};
  if (has_definition(evidence)) {
    report["benchmark"] = {{"id", benchmark.id},
                           {"title", benchmark.title},
                           {"release", benchmark.release},
                           {"synthetic", benchmark.synthetic},
                           {"sha256", benchmark.sha256}};
    report["split"] = {{"id", evidence.split.id},
                       {"role", evidence.split.role},
                       {"visibility", evidence.split.visibility}};
  }
  make_room(report, analysis.size());
  for (const auto& item : analysis.items()) {
    if (item.key() != "tasks") report[item.key()] = item.value();
  }
  for (std::size_t index = 0; index < evidence.tasks.size(); ++index) {
    report["tasks"].push_back(task_json(evidence.tasks[index], analysis.at("tasks").at(index)));
  }
  return report;
}

std::vector<Score> summary_scores(const Evidence& evidence, const Json& analysis) {
  std::vector<Score> scores;
  for (std::size_t index = 0; index < evidence.tasks.size(); ++index) {
    for (const Json& score : analysis.at("tasks").at(index).at("scores")) {
      scores.push_back({.task = evidence.tasks[index].task->id,
                        .subgroup = score.at("subgroup"),
                        .class_name = score.at("class"),
                        .metric = score.at("metric"),
                        .value = number_or_undefined(score.at("value")),
                        .low = number_or_undefined(score.at("low")),
                        .high = number_or_undefined(score.at("high")),
                        .cases = score.at("n")});
    }
  }
  return scores;
}

std::string summary_csv(const Evidence& evidence, const Json& analysis) {
  const bool with_task = has_definition(evidence);
  std::string out =
      formatted("subgroup,class,metric,value,low,high,n{}\n", with_task ? ",task" : "");
  for (const Score& score : summary_scores(evidence, analysis)) {
    out +=
        formatted("{},{},{},{},{},{},{}{}\n", csv_text(score.subgroup), csv_text(score.class_name),
                  score.metric, format_real(score.value), format_real(score.low),
                  format_real(score.high), score.cases, with_task ? "," + score.task : "");
  }
  return out;
}

std::string cases_csv(const Evidence& evidence) {
  const bool with_run = has_definition(evidence) || evidence.tasks.front().runs.size() > 1;
  std::string out = formatted("case,class,metric,value{}\n", with_run ? ",task,run" : "");
  for (const TaskEvidence& task : evidence.tasks) {
    for (const RunEvidence& run : task.runs) {
      const std::string end =
          with_run ? formatted(",{},{}", task.task->id, csv_text(run.name)) : "";
      const std::vector<CaseValues> columns = case_values(task_metrics(task), run.table);
      for (std::size_t row = 0; row < run.table.case_ids.size(); ++row) {
        const std::string id = csv_text(run.table.case_ids[row]);
        for (const CaseValues& column : columns) {
          out += formatted("{},{},{},{}{}\n", id, csv_text(column.class_name), column.metric,
                           format_real(column.values[row]), end);
        }
      }
    }
  }
  return out;
}

}  // namespace voxtally
