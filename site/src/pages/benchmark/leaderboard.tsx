// The ranking itself, then its intervals and the scores that it does not rank by.
import type { BoardStanding, TaskBoard } from "#formats";
import { Figure } from "../../plots/figure";
import { intervals } from "../../plots/intervals";
import { formatCount, withUnit } from "../../ui/format";
import type { Column } from "../../ui/table";
import { estimateColumn, modelColumn } from "./cells";
import { allContests, measureOf, rankingOf } from "./contests";
import { FlagKey, flagsOf } from "./flags";
import { ALL, LEAD_LEGEND, leadColour, metricsWith, scoreOf } from "./scores";
import { QueryTable } from "./selection";
import { standingColumns } from "./standings";
import { Verdict } from "./verdict";
import { decimalsOn, plotted, type RankedView, type Row, visibleRows } from "./view";

function Intervals({ view, rows }: { view: RankedView; rows: Row[] }) {
  const estimates = plotted(view, rows).map(({ model, standing }) => ({
    ...standing.score,
    label: model.label,
    colour: leadColour(standing),
    parts: standing.score.runs?.values,
  }));
  const rings = estimates.some((estimate) => estimate.parts) ? " Rings are single runs." : "";
  return (
    <Figure
      title="Intervals by model"
      draw={intervals(estimates, { axis: withUnit(view.measure), decimals: view.decimals })}
      legend={LEAD_LEGEND}
      note={`Lines are 95% intervals.${rings} The tests are paired, so they can tell two models apart whose intervals overlap.`}
    />
  );
}

const ARROWS = { higher: " ↑", lower: " ↓" };

/** With many scores in a row, each interval goes below its value. */
function stackedIfMany<R>(columns: Column<R>[]): Column<R>[] {
  return columns.length > 6 ? columns.map((column) => ({ ...column, class: "stacked" })) : columns;
}

function EveryMetric({ view, task }: { view: RankedView; task: TaskBoard }) {
  const metrics = metricsWith(task, (score) => score.subgroup === ALL && score.class === ALL);
  if (metrics.length < 2) return null;
  const columns = metrics.map((metric) =>
    estimateColumn<Row<BoardStanding>>({
      id: metric.id,
      title: withUnit(metric) + (metric.descriptive ? "" : ARROWS[metric.better]),
      estimate: (row) => scoreOf(row.standing, metric.id),
      decimals: decimalsOn(view.split, metric),
      better: metric.better,
    }),
  );
  return (
    <QueryTable
      name="sort-metrics"
      title="Every metric"
      rows={visibleRows(view, task.models)}
      columns={[modelColumn(view), ...stackedIfMany(columns)]}
      limit={25}
      note="Only the first metric ranks the models. Arrows point to the better end."
    />
  );
}

function EveryTask({ view, rows }: { view: RankedView; rows: Row[] }) {
  const columns = allContests(view.leaderboard).flatMap((contest) => {
    const ranking = rankingOf(view.board, contest);
    if (!ranking) return [];
    const scores = new Map(ranking.models.map(({ id, score }) => [id, score]));
    const measure = measureOf(view.board, contest);
    return estimateColumn<Row>({
      id: contest.id,
      title: contest.combined ? contest.title : `${contest.title}: ${withUnit(measure)}`,
      estimate: ({ model }) => scores.get(model.id),
      decimals: decimalsOn(view.split, measure),
      better: ranking.better,
    });
  });
  if (columns.length < 2) return null;
  return (
    <QueryTable
      name="sort-tasks"
      title="These models on every task"
      rows={rows}
      columns={[modelColumn(view), ...stackedIfMany(columns)]}
      limit={25}
      note="A dash marks a task that the model did not enter."
    />
  );
}

function tableNote({ ranking, leaderboard }: RankedView, shown: number): string {
  const { draws } = leaderboard.benchmark.bootstrap;
  const hidden = ranking.models.length - shown;
  return [
    hidden > 0 && `The filters hide ${formatCount(hidden)}; ranks still count every model.`,
    `${ranking.better === "higher" ? "Higher" : "Lower"} scores are better.`,
    draws > 0 && `Brackets hold 95% intervals from ${formatCount(draws)} draws of whole patients.`,
    "A tied model cannot be told from the leader by a paired test with Holm's correction.",
    "Parameters and inference times are as the teams declared them.",
  ]
    .filter(Boolean)
    .join(" ");
}

const rowClass = ({ standing }: Row) => (standing.tied_with_leader ? "tied" : undefined);

export function LeaderboardTab({ view }: { view: RankedView }) {
  const rows = visibleRows(view, view.ranking.models);
  return (
    <>
      <Verdict view={view} />
      <QueryTable
        name="sort"
        title="Leaderboard"
        sort="rank"
        rows={rows}
        columns={standingColumns(view, rows)}
        rowClass={rowClass}
        limit={50}
        note={tableNote(view, rows.length)}
      />
      <FlagKey flags={rows.flatMap(({ model }) => flagsOf(view, model))} />
      <Intervals view={view} rows={rows} />
      {view.task && <EveryMetric view={view} task={view.task} />}
      <EveryTask view={view} rows={rows} />
    </>
  );
}
