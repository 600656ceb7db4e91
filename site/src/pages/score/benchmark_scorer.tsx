// Scoring against the public references of one of the site's benchmarks.
import { useMemo, useState } from "preact/hooks";
import type { BenchmarkFiles, BenchmarkSummary, Leaderboard, ServedFile } from "#formats";
import { loadFormat } from "../../data";
import { siteHost } from "../../engine/site_host";
import { href, setQuery } from "../../router";
import { Await, useAsync } from "../../ui/async";
import { Select } from "../../ui/controls";
import { Badge, Notice } from "../../ui/page";
import { verifyCommand } from "./command";
import { DropZone } from "./input/drop_zone";
import { Layouts } from "./input/layouts";
import { formatBytes, mounted, type Selection, selectionOf } from "./input/selection";
import { SubmissionButtons } from "./input/submission_buttons";
import { Run } from "./run";
import { fetchFiles, keepOnly, totalBytes } from "./served_files";
import type { Target } from "./target";
import { ThreadChoice, useEngine } from "./use_engine";
import { namesCase } from "./viewer/scans";

/** Up to this size, references and samples are fetched before they are asked for. */
const EAGER_BYTES = 16e6;

type Split = BenchmarkFiles["splits"][number];

interface Published {
  listing: BenchmarkFiles;
  leaderboard: Leaderboard;
}

function targetOf(
  { listing, leaderboard }: Published,
  split: Split,
  onBytes: (bytes: number) => void,
): Target {
  const { id } = leaderboard.benchmark;
  const selected = async (files: ServedFile[], progress?: typeof onBytes) =>
    selectionOf(await fetchFiles(id, files, progress));
  return {
    request: { benchmark: "benchmark", split: split.id },
    files: async () =>
      mounted("benchmark", await selected([listing.definition, ...split.files], onBytes)),
    command: (submission) => verifyCommand(id, submission),
    samples: listing.samples
      .filter((sample) => sample.split === split.id)
      .map((sample) => ({
        name: sample.title,
        load: async () => selectionOf(mounted(sample.id, await selected(sample.files))),
      })),
    leaderboard,
    scan: async (task, caseId) => {
      const own = split.images.filter(
        ({ path }) => path.includes(`/${task}/`) && namesCase(path, caseId),
      );
      return (await fetchFiles(id, own.slice(0, 1)))[0];
    },
  };
}

/** Fetches a small benchmark whole, so that one visit is enough to score with the network off. */
async function keepForLater({ listing, leaderboard }: Published, split: Split, target: Target) {
  const { definition, splits, samples } = listing;
  const lists = [...splits, ...samples].map(({ files }) => files);
  await keepOnly(leaderboard.benchmark.id, [
    definition,
    ...lists.flat(),
    ...splits.flatMap(({ images }) => images),
  ]);
  if (totalBytes(split.files) > EAGER_BYTES) return;
  await target.files();
  if (totalBytes(lists.flat()) > EAGER_BYTES) return;
  for (const sample of target.samples ?? []) await sample.load();
}

function Workspace({ published, split }: { published: Published; split: Split }) {
  const [engine, setThreads] = useEngine(siteHost);
  const [selection, setSelection] = useState<Selection>();
  const [fetched, setFetched] = useState(0);
  const target = useMemo(
    () => targetOf(published, split, (bytes) => setFetched((most) => Math.max(most, bytes))),
    [published, split],
  );
  // A failure here is met again, and shown, when the files are needed.
  const keeping = useAsync(() => keepForLater(published, split, target), [target]);
  const size = totalBytes([published.listing.definition, ...split.files]);
  const ready = fetched >= size && keeping.state !== "loading";
  return (
    <>
      <DropZone title="Predictions" selection={selection} onChange={setSelection}>
        Drop files, folders or a zip here. Several tasks or runs can come together.
      </DropZone>
      <SubmissionButtons
        label="Or score a synthetic sample"
        submissions={target.samples ?? []}
        onChoose={setSelection}
      />
      <Layouts engine={engine} target={target} />
      <div class="controls">
        <ThreadChoice engine={engine} onChange={setThreads} />
        <p class="note" role="status">
          {ready
            ? `The references (${formatBytes(size)}) are checked against their hashes and kept.`
            : `References: ${formatBytes(fetched)} of ${formatBytes(size)} downloaded.`}
        </p>
      </div>
      <Run {...{ engine, target, selection }} startsItself />
    </>
  );
}

interface BenchmarkScorerProps {
  benchmarks: BenchmarkSummary[];
  benchmark: BenchmarkSummary;
  split: string | undefined;
}

export function BenchmarkScorer({ benchmarks, benchmark, split: wanted }: BenchmarkScorerProps) {
  const loaded = useAsync(async (): Promise<Published> => {
    const [listing, leaderboard] = await Promise.all([
      loadFormat<BenchmarkFiles>(benchmark.files_url, "voxtally-files"),
      loadFormat<Leaderboard>(benchmark.leaderboard_url, "voxtally-leaderboard"),
    ]);
    return { listing, leaderboard };
  }, [benchmark]);
  const published = loaded.state === "ready" ? loaded.value : undefined;
  const splits = published?.listing.splits ?? [];
  const split = splits.find(({ id }) => id === wanted) ?? splits[0];
  const titleOf = (id: string) =>
    published?.leaderboard.splits.find((any) => any.id === id)?.title ?? id;
  return (
    <>
      <div class="controls">
        <Select
          label="Benchmark"
          value={benchmark.id}
          choices={benchmarks}
          onChange={(id) => location.assign(href(["score", id]))}
        />
        {split && (
          <Select
            label="Split"
            value={split.id}
            choices={splits.map(({ id }) => ({ id, title: titleOf(id) }))}
            onChange={(id) => setQuery({ split: id })}
          />
        )}
        {benchmark.synthetic && <Badge tone="warning">synthetic data</Badge>}
      </div>
      <Await value={loaded}>
        {(value) =>
          split ? (
            <Workspace key={split.id} published={value} split={split} />
          ) : (
            <Notice>
              This benchmark publishes no references, so only its maintainers can score it.
            </Notice>
          )
        }
      </Await>
    </>
  );
}
