#include "base/format.hpp"
#include "io/tables/csv.hpp"
#include "report/files.hpp"

namespace voxtally {
namespace {

std::string summary_cells(const ScoreRow& row) {
  const stats::Summary& score = row.summary;
  return formatted("{},{},{},{},{},{},{}", csv_text(row.subgroup), csv_text(row.class_name),
                   csv_text(row.metric), format_real(score.value), format_real(score.interval.low),
                   format_real(score.interval.high), row.n.value());
}

}  // namespace

std::string summary_csv(const Report& report) {
  std::string out =
      formatted("subgroup,class,metric,value,low,high,n{}\n", report.benchmark ? ",task" : "");
  for (const TaskReport& task : report.tasks) {
    const std::string end = report.benchmark ? "," + task.id + '\n' : "\n";
    for (const ScoreRow& row : task.model.scores) out += summary_cells(row) + end;
  }
  return out;
}

std::string summary_csv(const TaskRanking& ranking) {
  std::string out = "model,subgroup,class,metric,value,low,high,n\n";
  for (const Standing& standing : ranking.standings.models) {
    for (const ScoreRow& row : standing.model.scores) {
      out += formatted("{},{}\n", csv_text(standing.id), summary_cells(row));
    }
  }
  return out;
}

std::string cases_csv(const Report& report) {
  const bool with_run = report.benchmark || report.tasks.front().runs.size() > 1;
  std::string out = formatted("case,class,metric,value{}\n", with_run ? ",task,run" : "");
  for (const TaskReport& task : report.tasks) {
    for (const RunReport& run : task.runs) {
      const std::string end = with_run ? formatted(",{},{}", task.id, csv_text(run.name)) : "";
      for (std::size_t row = 0; row < task.case_ids.size(); ++row) {
        const std::string id = csv_text(task.case_ids[row]);
        for (const CaseValues& column : run.case_values) {
          out += formatted("{},{},{},{}{}\n", id, csv_text(column.class_name), column.metric,
                           format_real(column.values[row]), end);
        }
      }
    }
  }
  return out;
}

}  // namespace voxtally
