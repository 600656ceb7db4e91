// Where a score would stand among the published entries of the same split.
import { useState } from "preact/hooks";
import type { Leaderboard, TaskBoard } from "#formats";
import type { Placement } from "../../../engine/protocol";
import { Figure } from "../../../plots/figure";
import { type IntervalRow, intervals } from "../../../plots/intervals";
import { Await, useAsync } from "../../../ui/async";
import { Select } from "../../../ui/controls";
import { decimalsFor, withUnit } from "../../../ui/format";
import { Badge } from "../../../ui/page";
import type { Scored, ScoredTask } from "./scored";

/** How many entries are drawn on each side of the newcomer. */
const NEIGHBOURS = 6;

interface StandingProps {
  scored: Scored;
  task: ScoredTask;
}

function rankText({ rank, rank_low, rank_high, of }: Placement): string {
  const spread =
    rank_low === rank_high ? "" : `; its interval spans places ${rank_low} to ${rank_high}`;
  return `By its score alone this would take place ${rank} of ${of}${spread}.`;
}

function Place(props: StandingProps & { board: TaskBoard; leaderboard: Leaderboard }) {
  const { scored, task, board, leaderboard } = props;
  const { engine, selection } = scored;
  const { metric, score } = task.view.metrics.find((any) => any.metric.id === board.metric) ?? {};
  const { value = null, low = null, high = null } = score ?? {};
  const entries = board.models.map(({ id, score }) => ({ id, value: score.value }));
  const placed = useAsync(
    () => engine.ask("place", { better: board.better, score: { value, low, high }, entries }),
    [scored, board],
  );
  if (!metric || value === null) return null;
  const sign = board.better === "higher" ? -1 : 1;
  const own = { label: `Yours: ${selection.name}`, value, low, high, colour: "var(--worse)" };
  const published = board.models.map(({ id, score }) => ({
    ...score,
    label: leaderboard.entries.find((entry) => entry.id === id)?.model ?? id,
    colour: "var(--muted)",
  }));
  const rows: IntervalRow[] = [own, ...published]
    .filter((row) => row.value !== null)
    .sort((first, second) => sign * (Number(first.value) - Number(second.value)));
  const position = rows.indexOf(own);
  const near = rows.slice(Math.max(0, position - NEIGHBOURS), position + NEIGHBOURS + 1);
  return (
    <>
      <Await value={placed}>
        {({ placement }) => (
          <p>
            <Badge tone="warning">unofficial</Badge> {rankText(placement)}
          </p>
        )}
      </Await>
      <Figure
        title="Among the published entries, unofficial"
        note="A score computed in a browser is self-reported and is never ranked officially."
        draw={intervals(near, { axis: withUnit(metric), decimals: decimalsFor(metric.unit) })}
      />
    </>
  );
}

export function Standing({ scored, task }: StandingProps) {
  const { leaderboard } = scored.target;
  const [chosen, setChosen] = useState("");
  const split = leaderboard?.splits.find(({ id }) => id === scored.report.split?.id);
  const tracks = (split?.boards ?? []).flatMap(({ track: id, tasks }) => {
    const board = tasks.find((any) => any.id === task.id);
    const title = leaderboard?.benchmark.tracks.find((any) => any.id === id)?.title ?? id;
    return board ? [{ id, title, board }] : [];
  });
  const track = tracks.find(({ id }) => id === chosen) ?? tracks[0];
  if (!leaderboard || !track) return null;
  return (
    <>
      <h3>Where it would stand</h3>
      {tracks.length > 1 && (
        <Select label="Track" value={track.id} choices={tracks} onChange={setChosen} />
      )}
      <Place {...{ scored, task, leaderboard }} board={track.board} />
    </>
  );
}
