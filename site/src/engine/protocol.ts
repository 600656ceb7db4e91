// What the page and the engine's worker say to each other. The calls are those of wasm/bindings.cpp.
import type {
  Interval,
  KindInfo,
  MetricInfo,
  PairedScore,
  Problem,
  Score,
  Subgroup,
} from "#formats";

/** A file under the path by which requests name it. */
export interface MountedFile {
  path: string;
  blob: Blob;
}

/** The arguments of `voxtally compare`, with `reference`, or of `score`, with `benchmark`. */
export interface ScoreRequest {
  reference?: string;
  benchmark?: string;
  prediction?: string;
  split?: string;
  task?: string;
  kind?: string;
  missing?: string;
  metrics?: string[];
  classes?: string[];
  options?: Record<string, string>;
  metadata?: string;
  patient?: string;
  by?: string[];
  bootstrap?: number;
}

/** One scoring. The engine keeps the plan and the results of the last job that it was given. */
export interface Job {
  request: ScoreRequest;
  files: MountedFile[];
}

export interface RunMatch {
  name: string;
  matched: number;
  missing: string[];
  surplus: string[];
}

export interface TaskMatch {
  id: string;
  title: string;
  cases: number;
  runs: RunMatch[];
}

export interface Inspection {
  tasks?: TaskMatch[];
  /** Of bare references, where the request names none. */
  kind?: string;
  /** Where the files name no task: those that they fit best. */
  candidates?: string[];
}

export interface TaskLayout {
  id: string;
  title: string;
  layout: string;
}

/** A file that the command line writes, by the name of its flag. */
export type Output = "json" | "cases" | "summary" | "html" | "receipt";

export type Triple = [number, number, number];

export interface Grid {
  /** Axis 0 is the fastest in memory. */
  shape: Triple;
  spacing_mm: Triple;
  /** Without one, lengths are in pixels. */
  has_spacing: boolean;
  dimensions: 2 | 3;
  /** Rows x, y and z of the map from a voxel index to RAS+ millimetres. */
  affine: [...Triple, number][] | null;
}

/** (row, begin, end) for each run of voxels. Row (j, k) has the number j + k × shape[1]. */
export type Runs = Uint32Array;

export interface Overlay {
  class: string;
  hit: Runs;
  false_positive: Runs;
  missed: Runs;
  worst_voxel: Triple | null;
  worst_distance_mm: number;
}

export interface Stretch {
  class: string;
  begin: number;
  end: number;
}

export interface Picture {
  width: number;
  height: number;
  rgba: Uint8Array;
}

export interface CaseView {
  grid: Grid;
  overlays: Overlay[];
  reference_ribbon: Stretch[];
  prediction_ribbon: Stretch[];
  reference_picture?: Picture;
  prediction_picture?: Picture;
}

export interface Scan {
  grid: Grid;
  values: Float32Array;
}

export interface PairedComparison {
  /** The tasks that both submissions have. */
  tasks: { id: string; scores: PairedScore[] }[];
}

/** A score, and the published ones to place it among. */
export interface PlacementRequest {
  better: "higher" | "lower";
  score: Interval;
  entries: { id: string; value: number | null }[];
}

/** Where a score would stand among published ones. Ranks count from 1. */
export interface Placement {
  rank: number | null;
  /** The ranks that the ends of its interval would take. */
  rank_low: number | null;
  rank_high: number | null;
  /** The entries with a score, and the newcomer. */
  of: number;
  /** The ids of its neighbours. */
  above: string | null;
  below: string | null;
}

/** One metric on all cases. `by_class` is empty unless it has a score for each of several. */
export interface MetricView {
  metric: MetricInfo;
  score: Score;
  by_class: Score[];
}

export interface GroupView {
  group: Subgroup;
  score: Score;
}

/** The rows of a task's tables, as the terminal and the HTML report have them too. */
export interface TaskView {
  metrics: MetricView[];
  groups: GroupView[];
}

export interface Calls {
  describe: { request: object; answer: { kinds: KindInfo[] } };
  layouts: { request: ScoreRequest; answer: { tasks: TaskLayout[] } };
  columns: { request: { path: string }; answer: { columns: string[] } };
  place: { request: PlacementRequest; answer: { placement: Placement } };
  scan: { request: { path: string }; answer: Scan };

  // These need a job.
  inspect: { request: object; answer: Inspection };
  evaluate: { request: object; answer: { files?: { json: string }; views?: TaskView[] } };
  render: { request: { output: Output }; answer: { files: Partial<Record<Output, string>> } };
  view: { request: { view: { task: string; run: number; case: string } }; answer: CaseView };
  pair: { request: { second: ScoreRequest }; answer: { paired?: PairedComparison } };
}

export type CallName = keyof Calls;

/** Without an error among the problems, the answer is whole. `describe` has none. */
export type Answer<Name extends CallName> = Calls[Name]["answer"] & { problems: Problem[] };

/** Which module a worker loads. With no addresses, its own script holds the module. */
export interface Start {
  threads: number;
  addresses?: { script: string; wasm: string };
}

export interface Call {
  name: CallName;
  request: object;
  files: MountedFile[];
  /** A job that replaces the worker's, or "same" for the one that it has. */
  job?: Job | "same";
}

export interface Progress {
  done: number;
  total: number;
  caseId: string;
  memoryBytes: number;
}

export type Reply =
  | { type: "progress"; progress: Progress }
  | { type: "answer"; answer: Answer<CallName> }
  | { type: "crash"; message: string };
