// Errors, warnings and hints, each with its file, its place and its fix.
import { useState } from "preact/hooks";
import type { Problem } from "#formats";
import { formatCount } from "../../ui/format";
import { Badge, Notice } from "../../ui/page";

const SHOWN_AT_FIRST = 8;
const TONES = { error: "error", warning: "warning", hint: "neutral" } as const;

export function listSome(names: string[], most = SHOWN_AT_FIRST): string {
  const rest = names.length > most ? ` and ${formatCount(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + rest;
}

/** One fault in a thousand rows reads as one problem with a thousand places. */
function grouped(problems: Problem[]): Problem[][] {
  const key = ({ severity, file, message, remedy }: Problem) =>
    JSON.stringify([severity, file, message, remedy]);
  return [...Map.groupBy(problems, key).values()];
}

function Item({ alike, whole }: { alike: Problem[]; whole: boolean }) {
  const [{ severity, file, message, remedy }] = alike as [Problem];
  const places = alike.map(({ place }) => place).filter(Boolean);
  const where = [file, listSome(places, whole ? places.length : undefined)].filter(Boolean);
  return (
    <li>
      <Badge tone={TONES[severity]}>{severity}</Badge>{" "}
      {where.length > 0 && <code>{where.join(": ")}</code>}
      <p>
        {message} <span class="muted">{remedy}</span>
      </p>
    </li>
  );
}

export function Problems({ problems }: { problems: Problem[] }) {
  const [whole, setWhole] = useState(false);
  const [gravest] = problems;
  if (!gravest) return null;
  const groups = grouped(problems);
  const shortened = [groups, ...groups].some(({ length }) => length > SHOWN_AT_FIRST);
  return (
    <Notice tone={TONES[gravest.severity]}>
      {gravest.severity === "error" && <strong>These files cannot be scored yet.</strong>}
      <ul class="problems">
        {(whole ? groups : groups.slice(0, SHOWN_AT_FIRST)).map((alike, index) => (
          <Item key={index} alike={alike} whole={whole} />
        ))}
      </ul>
      {shortened && (
        <button type="button" onClick={() => setWhole(!whole)}>
          {whole ? "Show fewer" : `Show all ${formatCount(problems.length)}`}
        </button>
      )}
    </Notice>
  );
}
