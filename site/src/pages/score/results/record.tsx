// What lets someone else repeat a result: its files, its command, its conventions and its hashes.
import { useEffect, useMemo } from "preact/hooks";
import type { TaskReport } from "#formats";
import { Command } from "../../../ui/controls";
import { download } from "../../../ui/download";
import { describeOptions, plural } from "../../../ui/format";
import { Facts, Notice } from "../../../ui/page";
import { RECEIPT_FILE, REPORT_FILE, typedPath } from "../command";
import { ProgressBar, useWork } from "../use_work";
import type { Scored } from "./scored";

const FILES = [
  { part: "json", label: "JSON", name: REPORT_FILE, type: "application/json" },
  { part: "summary", label: "Summary CSV", name: "voxtally-summary.csv", type: "text/csv" },
  { part: "cases", label: "Cases CSV", name: "voxtally-cases.csv", type: "text/csv" },
  { part: "receipt", label: "Receipt", name: RECEIPT_FILE, type: "application/json" },
  { part: "html", label: "HTML report", name: "voxtally-report.html", type: "text/html" },
] as const;

/** The engine writes a file when it is asked for, and scores again first if a cancel ended it. */
export function Downloads({ scored }: { scored: Scored }) {
  const { engine, job, json, report } = scored;
  const { work, start } = useWork([scored]);
  // One download must not cancel another, so they end only with these results.
  const shown = useMemo(() => new AbortController(), [scored]);
  useEffect(() => () => shown.abort(), [shown]);
  const save = ({ part, name, type }: (typeof FILES)[number]) =>
    start(async ({ onProgress }) => {
      if (part === "json") return download(name, json, type);
      const options = { job, onProgress, signal: shown.signal };
      const { files } = await engine.ask("render", { output: part }, options);
      download(name, files[part] ?? "", type);
    });
  return (
    <>
      <fieldset class="choices">
        <legend>Download</legend>
        {FILES.filter(({ part }) => part !== "receipt" || report.benchmark).map((file) => (
          <button key={file.part} type="button" onClick={() => save(file)}>
            {file.label}
          </button>
        ))}
      </fieldset>
      <ProgressBar work={work} />
      {work.state === "failed" && <Notice tone="error">{work.message}</Notice>}
    </>
  );
}

export function Verification({ scored: { report, target, selection } }: { scored: Scored }) {
  const needed = report.benchmark
    ? "the receipt, the benchmark’s folder"
    : "the JSON, the references";
  return (
    <>
      <h3>Verify offline</h3>
      <p>Run this in a folder that holds {needed} and your predictions.</p>
      <Command text={target.command(typedPath(selection, "PREDICTIONS"))} />
    </>
  );
}

export function Conventions({ task }: { task: TaskReport }) {
  const { missing, options, classes, in_pixels } = task.conventions;
  const hash = (sha256: string) => <code>{sha256}</code>;
  const settings = describeOptions({ missing, ...options }, in_pixels).map(
    ([name, value]) => `${name}=${value}`,
  );
  const overrides = classes.flatMap(({ name, ...own }) =>
    describeOptions(own, in_pixels).map(([option, value]) => `${name}: ${option}=${value}`),
  );
  const facts: Parameters<typeof Facts>[0]["facts"] = [
    ["Conventions", [...settings, ...overrides].join(" · ")],
    ["Reference SHA-256", hash(task.reference.sha256)],
  ];
  for (const { name, inputs, tallies } of task.runs) {
    facts.push([`${name || "Prediction"} SHA-256`, hash(inputs.sha256)]);
    const rules = Object.entries(tallies).map(
      ([rule, uses]) => `${rule.replaceAll("_", " ")}, ${plural(uses, "time")}`,
    );
    if (rules.length > 0) facts.push([`Rules applied ${name && `to ${name}`}`, rules.join(" · ")]);
  }
  return (
    <>
      <h3>Conventions and inputs</h3>
      <Facts facts={facts} />
    </>
  );
}
