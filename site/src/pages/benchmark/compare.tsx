// Two models side by side, with their paired difference.
import type { TaskBoard } from "#formats";
import { Figure } from "../../plots/figure";
import { intervals } from "../../plots/intervals";
import { formatEstimate, formatP, withUnit } from "../../ui/format";
import { Notice } from "../../ui/page";
import { declaredColumn, estimateColumn, numberColumn, textColumn } from "./cells";
import { allContests, measureOf, rankingOf } from "./contests";
import { PAIR_TESTS, pairOf } from "./pairs";
import { authorship, training } from "./provenance";
import { ALL, changeColour, classTitle, scoreOf } from "./scores";
import { QuerySelect, QueryTable } from "./selection";
import { decimalsOn, type Model, pick, type RankedView, visibleRows } from "./view";

interface Props {
  view: RankedView;
  first: Model;
  second: Model;
}

function Outcome({ view, first, second }: Props) {
  const pair = pairOf(view.ranking, first.id, second.id);
  if (!pair) return null;
  const [winner, loser, p] =
    pair.winner === "second" ? [second, first, pair.pSecond] : [first, second, pair.pFirst];
  return (
    <p class="verdict">
      <strong>
        {pair.winner
          ? `${winner.label} is better than ${loser.label}`
          : `${first.label} and ${second.label} cannot be told apart`}
      </strong>
      {pair.winner && ` (corrected p: ${formatP(p)})`}. The paired difference in{" "}
      {withUnit(view.measure)}, first less second, is{" "}
      {formatEstimate(pair.difference, view.decimals)}.
    </p>
  );
}

function Differences({ view, first, second }: Props) {
  const rows = allContests(view.leaderboard).flatMap((contest) => {
    const ranking = rankingOf(view.board, contest);
    const pair = ranking && pairOf(ranking, first.id, second.id);
    if (!pair) return [];
    return { ...pair, contest, measure: measureOf(view.board, contest) };
  });
  // One axis can hold only one unit.
  const estimates = rows
    .filter(({ measure }) => measure.unit === view.measure.unit)
    .map(({ contest, measure, difference, winner }) => ({
      ...difference,
      label: `${contest.title}: ${measure.title}`,
      colour: changeColour(winner && (winner === "first" ? 1 : -1), "higher"),
    }));
  return (
    <>
      <Figure
        title="Paired difference"
        draw={intervals(estimates, {
          axis: "First less second",
          decimals: view.decimals,
          reference: 0,
        })}
        legend={[
          { label: `${first.label} is better`, colour: "var(--better)" },
          { label: `${second.label} is better`, colour: "var(--worse)" },
          { label: "Cannot be told apart", colour: "var(--muted)" },
        ]}
        note="Both models are scored on the same draws of patients. The 95% interval is not corrected, so it can exclude zero where the corrected test does not."
      />
      <QueryTable<(typeof rows)[number]>
        name="sort"
        title="Paired tests"
        rows={rows}
        columns={[
          textColumn("task", "Task", (row) => row.contest.title),
          textColumn("metric", "Metric", (row) => withUnit(row.measure)),
          estimateColumn({
            id: "difference",
            title: "First less second",
            estimate: (row) => row.difference,
            decimals: (row) => decimalsOn(view.split, row.measure),
            signed: true,
          }),
          numberColumn("p_first_better", "p, first is better", (row) => row.pFirst, formatP),
          numberColumn("p_second_better", "p, second is better", (row) => row.pSecond, formatP),
        ]}
        note={`For ${view.contest.title}, ${PAIR_TESTS[view.ranking.pairs.test]}. Each p has Holm's correction over all ordered pairs of models on the board.`}
      />
    </>
  );
}

function Scores({ view, task, first, second }: Props & { task: TaskBoard }) {
  const standingOf = (model: Model) => task.models.find(({ id }) => id === model.id);
  const rows = task.metrics.flatMap((metric) =>
    (metric.id === task.metric ? [ALL, ...task.classes] : [ALL]).flatMap((name) => {
      const scores = [first, second]
        .map(standingOf)
        .map((each) => each && scoreOf(each, metric.id, name));
      return scores.some(Boolean) ? [{ metric, name, scores }] : [];
    }),
  );
  const columns = [first, second].map((model, index) =>
    estimateColumn<(typeof rows)[number]>({
      id: index ? "second" : "first",
      title: model.label,
      estimate: (row) => row.scores[index],
      decimals: (row) => decimalsOn(view.split, row.metric),
    }),
  );
  return (
    <QueryTable<(typeof rows)[number]>
      name="sort-scores"
      title="Scores side by side"
      rows={rows}
      columns={[
        textColumn("metric", "Metric", (row) => withUnit(row.metric)),
        textColumn("class", "Class", (row) => classTitle(row.name)),
        ...columns,
      ]}
    />
  );
}

function Declarations({ first, second }: Props) {
  const declared = ({ manifest }: Model) => [...authorship(manifest), ...training(manifest)];
  const seconds = new Map(declared(second));
  const rows = declared(first)
    .map(([label, value]) => ({ label, first: value, second: seconds.get(label) ?? null }))
    .filter((row) => row.first !== null || row.second !== null);
  if (rows.length === 0) return null;
  return (
    <QueryTable<(typeof rows)[number]>
      name="sort-declared"
      title="As declared"
      rows={rows}
      columns={[
        { ...textColumn("field", "Field", (row) => row.label), header: true },
        declaredColumn("first", first.label, (row) => row.first),
        declaredColumn("second", second.label, (row) => row.second),
      ]}
    />
  );
}

export function CompareTab({ view }: { view: RankedView }) {
  const choices = visibleRows(view, view.ranking.models).map(({ model }) => ({
    ...model,
    title: model.label,
  }));
  const first = pick(choices, view.query.first);
  const others = choices.filter((choice) => choice !== first);
  const second = pick(others, view.query.second);
  if (!first || !second) return <Notice>A comparison needs two models.</Notice>;
  const props = { view, first, second };
  return (
    <>
      <div class="controls">
        <QuerySelect label="First model" name="first" chosen={first} choices={choices} />
        <QuerySelect label="Second model" name="second" chosen={second} choices={others} />
      </div>
      <Outcome {...props} />
      <Differences {...props} />
      {view.task && <Scores {...props} task={view.task} />}
      <Declarations {...props} />
    </>
  );
}
