// Scores with their intervals: across tasks, by metric and by class.
import { useState } from "preact/hooks";
import type { Estimate, MetricInfo, Report, Score, TaskReport } from "#formats";
import { Figure } from "../../../plots/figure";
import { intervals } from "../../../plots/intervals";
import { Select } from "../../../ui/controls";
import { EstimateText } from "../../../ui/estimate";
import { decimalsFor, formatNumber, formatPercent, plural, withUnit } from "../../../ui/format";
import { type Column, Table } from "../../../ui/table";
import { countColumn, estimateColumn, nameColumn } from "./columns";
import { ALL, findScore } from "./scored";

const SCORE = { id: "score", title: "Score (95% interval)" };

export function Overview({ report }: { report: Report }) {
  type Row = { title: string; metric: string; unit?: string; score?: Estimate };
  const combined = [report.overall, ...report.categories].flatMap((score): Row[] => {
    if (!score || score.missing_tasks.length > 0) return [];
    return [{ title: score.title, metric: "Mean over tasks", score }];
  });
  const tasks = report.tasks.flatMap((task): Row[] => {
    const [metric] = task.metrics;
    if (!metric) return [];
    return [
      {
        title: task.title,
        metric: withUnit(metric),
        unit: metric.unit,
        score: findScore(task, metric.id),
      },
    ];
  });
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
  return <Table title="All tasks" columns={columns} rows={[...combined, ...tasks]} note={note} />;
}

interface MetricRow {
  metric: MetricInfo;
  score: Score;
}

/** What the averages hide. */
function caveats(task: TaskReport, { metric, score }: MetricRow) {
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
export function Headline({ task }: { task: TaskReport }) {
  const [metric] = task.metrics;
  const score = metric && findScore(task, metric.id);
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

export function Scores({ task }: { task: TaskReport }) {
  const rows = task.metrics.flatMap((metric): MetricRow[] => {
    const score = findScore(task, metric.id);
    return score ? [{ metric, score }] : [];
  });
  const decimals = (row: MetricRow) => decimalsFor(row.metric.unit);
  const runs: Column<MetricRow> = {
    id: "runs",
    title: "Each run",
    value: (row) =>
      row.score.runs?.values.map((value) => formatNumber(value, decimals(row))).join(", "),
    numeric: true,
  };
  const columns: Column<MetricRow>[] = [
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

export function Classes({ task }: { task: TaskReport }) {
  const [chosen, setChosen] = useState("");
  const metrics = task.metrics.filter(({ id }) =>
    task.classes.some((name) => findScore(task, id, name)),
  );
  const metric = metrics.find(({ id }) => id === chosen) ?? metrics[0];
  if (!metric || task.classes.length < 2) return null;
  const rows = task.classes.map((label) => {
    const score = findScore(task, metric.id, label);
    return { ...score, label, value: score?.value, parts: score?.runs?.values };
  });
  const columns: Column<string>[] = [
    nameColumn("class", "Class", (name) => name),
    ...metrics.map((each) =>
      estimateColumn<string>({
        id: each.id,
        title: withUnit(each),
        estimate: (name) => findScore(task, each.id, name),
        decimals: () => decimalsFor(each.unit),
      }),
    ),
    countColumn("n", "Cases", (name) => findScore(task, metric.id, name)?.n),
  ];
  const reference = findScore(task, metric.id)?.value;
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
      <Table title="Scores by class" columns={columns} rows={task.classes} limit={20} />
    </>
  );
}
