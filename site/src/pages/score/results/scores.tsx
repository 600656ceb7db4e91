// Scores with their intervals: across tasks, by metric and by class.
import { useState } from "preact/hooks";
import type { Estimate, Report } from "#formats";
import type { MetricView } from "../../../engine/protocol";
import { Figure } from "../../../plots/figure";
import { intervals } from "../../../plots/intervals";
import { Select } from "../../../ui/controls";
import { EstimateText } from "../../../ui/estimate";
import { decimalsFor, formatNumber, formatPercent, plural, withUnit } from "../../../ui/format";
import { type Column, Table } from "../../../ui/table";
import { countColumn, estimateColumn, nameColumn } from "./columns";
import { ALL, type ScoredTask } from "./scored";

const SCORE = { id: "score", title: "Score (95% interval)" };

export function Overview({ report, tasks }: { report: Report; tasks: ScoredTask[] }) {
  type Row = { title: string; metric: string; unit?: string; score?: Estimate };
  const combined = [report.overall, ...report.categories].flatMap((score): Row[] => {
    if (!score || score.missing_tasks.length > 0) return [];
    return [{ title: score.title, metric: "Mean over tasks", score }];
  });
  const single = tasks.flatMap(({ title, view }) =>
    view.metrics
      .slice(0, 1)
      .map(
        ({ metric, score }): Row => ({ title, metric: withUnit(metric), unit: metric.unit, score }),
      ),
  );
  const columns: Column<Row>[] = [
    nameColumn("task", "Task", (row) => row.title),
    { id: "metric", title: "Metric", value: (row) => row.metric },
    estimateColumn({
      ...SCORE,
      estimate: (row) => row.score,
      decimals: (row) => decimalsFor(row.unit),
    }),
  ];
  const lacking = report.categories.filter(({ missing_tasks }) => missing_tasks.length > 0);
  const note =
    lacking.length > 0 &&
    `No score without all of its tasks: ${lacking.map(({ title }) => title).join(", ")}.`;
  return <Table title="All tasks" columns={columns} rows={[...combined, ...single]} note={note} />;
}

/** What the averages hide. */
function caveats(task: ScoredTask, { metric, score }: MetricView) {
  const { worst_5_percent: worst, missed } =
    task.failures.find((any) => any.metric === metric.id && any.class === ALL) ?? {};
  const { title, unit } = metric;
  return [
    score.reason && `${title}: ${score.reason}`,
    score.undefined_draws && `${title} is undefined in ${score.undefined_draws} draws.`,
    worst &&
      `In 5% of cases, the case’s own ${title} is ${formatNumber(worst.value, decimalsFor(unit))} or worse.`,
    missed && `Structures missed altogether: ${formatPercent(missed.value)}.`,
  ].filter(Boolean);
}

/** The ranking metric, in a sentence. */
export function Headline({ task }: { task: ScoredTask }) {
  const { metric, score } = task.view.metrics[0] ?? {};
  return (
    <p class="verdict">
      {metric && score && (
        <>
          {withUnit(metric)} <EstimateText estimate={score} decimals={decimalsFor(metric.unit)} />{" "}
          on{" "}
        </>
      )}
      {plural(task.cases, "case")} of {plural(task.patients, "patient")}
      {task.dataset && `, in the dataset ${task.dataset}`}.
      {task.runs.length > 1 && ` Scores are the mean of ${task.runs.length} runs.`}
    </p>
  );
}

export function Scores({ task }: { task: ScoredTask }) {
  const rows = task.view.metrics;
  const decimals = (row: MetricView) => decimalsFor(row.metric.unit);
  const runs: Column<MetricView> = {
    id: "runs",
    title: "Each run",
    value: (row) =>
      row.score.runs?.values.map((value) => formatNumber(value, decimals(row))).join(", "),
    numeric: true,
  };
  const columns: Column<MetricView>[] = [
    nameColumn("metric", "Metric", (row) => withUnit(row.metric)),
    estimateColumn({ ...SCORE, estimate: (row) => row.score, decimals }),
    ...(task.runs.length > 1 ? [runs] : []),
    {
      id: "better",
      title: "Better",
      value: ({ metric }) => (metric.descriptive ? null : metric.better),
      numeric: true,
    },
    countColumn("n", "Cases", (row) => row.score.n),
  ];
  const note = rows.flatMap((row) => caveats(task, row)).join(" ");
  return <Table title="Scores" columns={columns} rows={rows} note={note} />;
}

export function Classes({ task }: { task: ScoredTask }) {
  const [chosen, setChosen] = useState("");
  const views = task.view.metrics.filter(({ by_class }) => by_class.length > 0);
  const shown = views.find(({ metric }) => metric.id === chosen) ?? views[0];
  if (!shown) return null;
  const { metric, by_class: scores } = shown;
  const metrics = views.map((view) => view.metric);
  const rows = scores.map((score) => ({ ...score, label: score.class, parts: score.runs?.values }));
  const columns: Column<number>[] = [
    nameColumn("class", "Class", (at) => task.classes[at] ?? ""),
    ...views.map((each) =>
      estimateColumn<number>({
        id: each.metric.id,
        title: withUnit(each.metric),
        estimate: (at) => each.by_class[at],
        decimals: () => decimalsFor(each.metric.unit),
      }),
    ),
    countColumn("n", "Cases", (at) => scores[at]?.n),
  ];
  const reference = shown.score.value;
  return (
    <>
      <h3>Classes</h3>
      <Select label="Metric to plot" value={metric.id} choices={metrics} onChange={setChosen} />
      <Figure
        title={`${metric.title} by class`}
        note="The dashed line is the score over all classes."
        draw={intervals(rows, {
          axis: withUnit(metric),
          decimals: decimalsFor(metric.unit),
          reference,
        })}
      />
      <Table title="Scores by class" columns={columns} rows={[...scores.keys()]} limit={20} />
    </>
  );
}
