// What the ranking shows, in words, and what should make a reader doubt it.
import { formatEstimate, formatList, formatPercent, plural } from "../../ui/format";
import { Notice } from "../../ui/page";
import { type Flag, flagsOf } from "./flags";
import { METHODS } from "./standings";
import { labelOf, pageHref, type RankedView, visibleRows } from "./view";

const NAMED_AT_MOST = 5;
const SERIOUS_FLAGS: Flag[] = ["contaminated", "over budget", "too few runs"];

export function nameAll(view: RankedView, ids: readonly string[]): string {
  const named = ids.length > NAMED_AT_MOST ? ids.slice(0, NAMED_AT_MOST - 1) : ids;
  const rest = ids.length > named.length ? [`${ids.length - named.length} others`] : [];
  return formatList([...named.map((id) => labelOf(view, id)), ...rest]);
}

function Lead({ view }: { view: RankedView }) {
  const { ranking, measure, decimals, contest } = view;
  const [leader, ...others] = ranking.models;
  if (!leader?.rank) return <p class="verdict">No model has a defined score, so none is ranked.</p>;
  const name = <strong>{labelOf(view, leader.id)}</strong>;
  const title = contest.combined ? "a mean score of" : measure.title;
  const score = `${title} ${formatEstimate(leader.score, decimals)} ${measure.unit}`.trim();
  if (others.length === 0) {
    return (
      <p class="verdict">
        {name} has the only result so far: {score}.
      </p>
    );
  }
  const tied = others.filter((other) => other.tied_with_leader).map((other) => other.id);
  const entry = view.models.get(leader.id);
  const doubts = entry ? flagsOf(view, entry).filter((flag) => SERIOUS_FLAGS.includes(flag)) : [];
  const [best] = visibleRows(view, ranking.models);
  return (
    <p class="verdict">
      {name} {others[0]?.rank === 1 ? "shares the lead" : "leads"}
      {ranking.method !== "mean" && ` by ${METHODS[ranking.method].toLowerCase()}`}, with {score}
      {leader.chance_first !== null &&
        `, and comes first in ${formatPercent(leader.chance_first)} of the bootstrap draws`}
      .{" "}
      {tied.length > 0
        ? `The tests cannot tell it from ${nameAll(view, tied)}.`
        : "It differs significantly from every other model."}
      {doubts.length > 0 && ` The leader is flagged: ${formatList(doubts)}.`}
      {best && best.standing !== leader && ` Of the models shown, ${best.model.label} ranks best.`}
    </p>
  );
}

function CoverageWarning({ view }: { view: RankedView }) {
  const { task } = view;
  const own = task?.models.filter(({ coverage }) => coverage?.own_rank === 1) ?? [];
  if (!task || own.every(({ rank }) => rank === 1)) return null;
  const winners = own.map(({ id }) => id);
  return (
    <Notice tone="warning">
      <strong>The choice of cases changes the winner.</strong> This ranking uses the{" "}
      {plural(task.cases, "case")} that every model has. With each model on its own cases, which
      differ, {nameAll(view, winners)} would lead.
    </Notice>
  );
}

function FragilityWarning({ view }: { view: RankedView }) {
  const causes = [
    ...(view.ranking.winner_depends_on_method ? ["with the ranking method"] : []),
    ...(view.task?.winner_depends_on_site ? ["when one site is left out"] : []),
  ];
  if (causes.length === 0) return null;
  return (
    <Notice tone="warning">
      <strong>The winner changes {formatList(causes)}.</strong>{" "}
      <a href={pageHref(view, ["significance"])}>See who wins each way</a>.
    </Notice>
  );
}

export function Verdict({ view }: { view: RankedView }) {
  return (
    <>
      <Lead view={view} />
      <CoverageWarning view={view} />
      <FragilityWarning view={view} />
    </>
  );
}
