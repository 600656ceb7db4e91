// Scoring against references that the person brings: bare files, or a whole benchmark's folder.
import { useMemo, useState } from "preact/hooks";
import type { Reading } from "#formats";
import type { Host } from "../../engine/engine";
import type { Inspection, ScoreRequest } from "../../engine/protocol";
import { compareCommand, typedPath, verifyCommand } from "./command";
import { DropZone } from "./input/drop_zone";
import { Layouts } from "./input/layouts";
import { CompareOptions, MetadataColumns } from "./input/options";
import { argument, mounted, type Selection } from "./input/selection";
import { describeSettings, withReading } from "./readings";
import { Run } from "./run";
import type { Target } from "./target";
import { ThreadChoice, useEngine } from "./use_engine";

function isBenchmark({ files }: Selection): boolean {
  return files.some(({ path }) => /(^|\/)benchmark\.json$/.test(path));
}

function benchmarkTarget(folder: Selection): Target {
  return {
    request: { benchmark: argument("benchmark", folder) },
    files: async () => mounted("benchmark", folder),
    command: (submission) => verifyCommand(typedPath(folder, "BENCHMARK"), submission),
  };
}

function bareTarget(
  references: Selection,
  metadata: Selection | undefined,
  settings: ScoreRequest,
): Target {
  const typed = {
    ...settings,
    reference: typedPath(references, "REFERENCES"),
    metadata: metadata && typedPath(metadata, "METADATA"),
  };
  return {
    request: {
      ...settings,
      reference: argument("references", references),
      metadata: metadata && argument("metadata", metadata),
    },
    files: async () => [
      ...mounted("references", references),
      ...(metadata ? mounted("metadata", metadata) : []),
    ],
    command: (prediction) => compareCommand({ ...typed, prediction }),
  };
}

/** A reading that was picked, with the settings before and after it. */
interface Picked {
  reading: Reading;
  before: ScoreRequest;
  after: ScoreRequest;
}

export function OwnReferences({ host }: { host: Host }) {
  const [engine, setThreads] = useEngine(host);
  const [references, setReferences] = useState<Selection>();
  const [predictions, setPredictions] = useState<Selection>();
  const [metadata, setMetadata] = useState<Selection>();
  const [settings, setSettings] = useState<ScoreRequest>({});
  const [inspection, setInspection] = useState<Inspection>();
  const change = (changes: ScoreRequest) => setSettings((before) => ({ ...before, ...changes }));
  const [picked, setPicked] = useState<Picked[]>([]);
  const last = picked.at(-1);
  function choose(reading: Reading) {
    const after = withReading(settings, reading);
    setPicked([...picked, { reading, before: settings, after }]);
    setSettings(after);
  }
  /** A reading holds for the files that it was picked for, and for no others. */
  function forgetReadings() {
    if (picked[0]) setSettings(picked[0].before);
    setPicked([]);
  }
  const bare = !references || !isBenchmark(references);
  const target = useMemo(
    () =>
      references &&
      (bare ? bareTarget(references, metadata, settings) : benchmarkTarget(references)),
    [references, bare, metadata, settings],
  );
  return (
    <>
      <div class="columns">
        <DropZone
          title="References"
          selection={references}
          onChange={(selection) => {
            setReferences(selection);
            forgetReadings();
            change({ kind: undefined, options: undefined });
          }}
        >
          Drop the true masks, images or labels, or a benchmark’s whole folder.
        </DropZone>
        <DropZone
          title="Predictions"
          selection={predictions}
          onChange={(selection) => {
            setPredictions(selection);
            forgetReadings();
          }}
        >
          Drop files, folders or a zip. Cases are matched by name.
        </DropZone>
      </div>
      {bare && (
        <DropZone
          title="Metadata (optional)"
          compact
          noFolders
          selection={metadata}
          onChange={(selection) => {
            setMetadata(selection);
            forgetReadings();
            change({ patient: undefined, by: undefined });
          }}
        >
          A CSV file with the case id first, for patients and subgroups.
        </DropZone>
      )}
      {bare && metadata && (
        <MetadataColumns {...{ engine, metadata, settings }} onChange={change} />
      )}
      <Layouts engine={engine} target={bare ? undefined : target} />
      {bare && references && predictions && (
        <CompareOptions {...{ engine, settings, inspection }} onChange={change} />
      )}
      <div class="controls">
        <ThreadChoice engine={engine} onChange={setThreads} />
      </div>
      {last && (
        <div class="controls">
          <p>
            Scoring with:{" "}
            {picked
              .map(({ reading }) => `${reading.reading} (${describeSettings(reading)})`)
              .join("; ")}
            .
          </p>
          <button type="button" onClick={forgetReadings}>
            Choose again
          </button>
        </div>
      )}
      {target && (
        <Run
          {...{ engine, target }}
          selection={predictions}
          onInspected={setInspection}
          onChoose={bare ? choose : undefined}
          startsItself={last?.after === settings}
        />
      )}
    </>
  );
}
