// What a reader should know before trusting an entry's score.
import type { Entry } from "#formats";
import { Badge, type Tone } from "../../ui/page";
import { overlapOf, type View } from "./view";

const FLAGS = {
  contaminated: ["error", "Its pretraining data overlaps this task."],
  undisclosed: ["warning", "Its pretraining data was not disclosed."],
  "over budget": ["warning", "It declares more than the benchmark's budget allows."],
  "budget not reported": ["neutral", "A figure that the budget limits was not reported."],
  "too few runs": ["warning", "It has fewer runs than the benchmark requires."],
  reproduced: ["good", "Someone outside the team reproduced the result."],
  "not reproduced": ["neutral", "Nobody outside the team has reproduced the result."],
} satisfies Record<string, [Tone, string]>;

export type Flag = keyof typeof FLAGS;

export function flagsOf({ split, contest }: View, entry: Entry): Flag[] {
  const overlap = overlapOf(entry, contest.tasks);
  const tasks = split.results.find((result) => result.entry === entry.id)?.tasks ?? [];
  const raised: Record<Flag, boolean> = {
    contaminated: overlap === "overlap",
    undisclosed: overlap === "undisclosed",
    "over budget": entry.flags.over_budget === true,
    "budget not reported": entry.flags.over_budget === null,
    "too few runs": tasks.some((task) => task.too_few_runs && contest.tasks.includes(task.id)),
    reproduced: entry.flags.reproduced,
    "not reproduced": !entry.flags.reproduced,
  };
  return (Object.keys(FLAGS) as Flag[]).filter((flag) => raised[flag]);
}

export function Flags({ flags }: { flags: Flag[] }) {
  return (
    <span class="flags">
      {flags.map((flag) => (
        <Badge key={flag} tone={FLAGS[flag][0]} title={FLAGS[flag][1]}>
          {flag}
        </Badge>
      ))}
    </span>
  );
}

/** Says what each of these flags means. */
export function FlagKey({ flags }: { flags: Flag[] }) {
  return (
    <ul class="flag-key">
      {[...new Set(flags)].toSorted().map((flag) => (
        <li key={flag}>
          <Badge tone={FLAGS[flag][0]}>{flag}</Badge> {FLAGS[flag][1]}
        </li>
      ))}
    </ul>
  );
}
