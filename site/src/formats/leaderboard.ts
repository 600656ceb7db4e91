// What `voxtally leaderboard` and `voxtally site` write. A `url` is relative to the site's root.

import type { Interval, PairedScore, Score, Subgroup } from "./analysis.ts";
import type { CombinedRanking, Shift, TaskRanking, TaskStanding } from "./ranking.ts";
import type { Conventions } from "./report.ts";

/** As the team declared it. Null is "not reported". */
export interface Manifest {
  team: string | null;
  members: string[] | null;
  model: string | null;
  date: string | null;
  tasks: string[] | null;
  track: string | null;
  code_version: string | null;
  configuration: string | null;
  data_version: string | null;
  runs: number | null;
  seeds: number[] | null;
  compute: { epochs: number | null; gpu_hours: number | null; batch_size: number | null };
  parameters: number | null;
  inference: { seconds_per_case: number | null; hardware: string | null };
  ablations: string | null;
  limitations: string | null;
  licences: string[] | null;
  origin: string | null;
  pretraining: { datasets: string[] | null; overlapping_tasks: string[] | null };
  reproduced_by: {
    name: string | null;
    team: string | null;
    date: string | null;
    url: string | null;
  };
  links: { code: string | null; paper: string | null; weights: string | null };
  notes: string | null;
  embargo: boolean | null;
}

export type Overlap = "overlap" | "none" | "undisclosed";

/** A submission. Rankings know it by its `id`. */
export interface Entry {
  id: string;
  /** The declared name, or the id. It is the same across tracks. */
  model: string;
  /** Empty where the benchmark has no tracks. */
  track: string;
  manifest: Manifest;
  flags: {
    /** For every task, by id. */
    pretraining: Record<string, Overlap>;
    /** Null where a figure that the budget limits is not reported. */
    over_budget: boolean | null;
    /** By someone outside the team. */
    reproduced: boolean;
  };
}

/** What became of one entry on one split. */
export interface Result {
  entry: string;
  /** "waiting" is for an access in the ledger. Only "scored" entries are on the boards. */
  status: "scored" | "failed" | "waiting";
  /** That of the access, or else the declared one. */
  date: string | null;
  /** On private splits: the hash that the ledger records, and the hash of the receipt. */
  submission_sha256: string | null;
  receipt_sha256: string | null;
  tasks: { id: string; runs: number; too_few_runs: boolean }[];
}

/** A figure of a private split that rests on too few patients, or would reveal one that does. */
export interface SuppressedScore extends Pick<Score, "subgroup" | "class" | "metric"> {
  suppressed: true;
  value: null;
  low: null;
  high: null;
}

/**
 * It has no scores. Groups whose names come from the private metadata alone are listed as one,
 * with the value "other".
 */
export interface SuppressedSubgroup extends Omit<Subgroup, "cases" | "patients"> {
  suppressed: true;
  cases: null;
  patients: null;
}

export interface BoardStanding extends Omit<TaskStanding, "scores"> {
  scores: ((Score & { suppressed?: undefined }) | SuppressedScore)[];
}

export interface TaskBoard extends Omit<TaskRanking, "models" | "subgroups" | "suspects"> {
  models: BoardStanding[];
  subgroups: ((Subgroup & { suppressed?: undefined }) | SuppressedSubgroup)[];
}

/** One track of a split. A task or a track that nobody has entered has none. */
export interface Board {
  track: string;
  tasks: TaskBoard[];
  categories: CombinedRanking[];
  overall: CombinedRanking | null;
}

/** One team's model on two tracks. In `score`, the first is `to` and the second is `from`. */
export interface TrackChange {
  task: string;
  /** Entry ids. `from` is on the track that the benchmark lists earlier. */
  from: string;
  to: string;
  score: PairedScore;
}

export interface SplitResults {
  id: string;
  title: string;
  role: "development" | "test" | "outside";
  visibility: "public" | "private";
  /** A test or outside split whose labels anyone can read. */
  test_labels_public: boolean;
  /** With an embargo, the four lists are empty. */
  embargoed: boolean;
  /** Null for a public split. */
  privacy: { decimals: number; min_patients: number } | null;
  /** A private split's hash is keyed, or null where it has no key. */
  data: { task: string; cases: number; patients: number; reference_sha256: string | null }[];
  results: Result[];
  boards: Board[];
  track_changes: TrackChange[];
}

export interface TaskShift {
  task: string;
  /** Split ids. */
  inside: string;
  outside: string;
  models: Shift[];
}

/** A published score on a task's ranking metric. */
export interface LogItem {
  date: string | null;
  release: string;
  split: string;
  track: string;
  task: string;
  entry: string;
  model: string;
  team: string | null;
  submission_sha256: string | null;
  metric: string;
  value: number | null;
  low: number | null;
  high: number | null;
  /** False where a later release or later predictions have replaced it. */
  current: boolean;
}

/** A field that does not apply, such as a rebuild's team, is empty. */
export interface LedgerEntry {
  type: "access" | "rebuild";
  date: string;
  release: string;
  split: string;
  submission: string;
  team: string;
  submission_sha256: string;
  reproducer: string;
  approver: string;
  previous: string;
  sha256: string;
}

export interface Ledger {
  head: string;
  accesses: number;
  rebuilds: number;
  entries: LedgerEntry[];
}

export interface TaskInfo {
  id: string;
  title: string;
  description: string;
  kind: string;
  dataset: string;
  /** Empty where the files decide. */
  classes: string[];
  /** Null for imported scores. */
  conventions: Conventions | null;
}

/** Text that the definition leaves out is empty. */
export interface BenchmarkInfo {
  id: string;
  title: string;
  description: string;
  licence: string;
  synthetic: boolean;
  release: string;
  sha256: string;
  homepage: string;
  repository: string;
  rules: string[];
  how_to_submit: string;
  public_key: string;
  /** The scores come from another tool's per-case tables, so nothing can be scored here. */
  imported: boolean;
  tracks: { id: string; title: string }[];
  categories: { id: string; title: string; tasks: string[] }[];
  tasks: TaskInfo[];
  bootstrap: { draws: number; seed: number };
  /** 0 for any number. */
  required_runs: number;
  required_fields: string[];
  /** By field of the manifest, such as "compute.epochs". */
  budget: Record<string, number>;
  quota: { accesses: number; per: "team" | "benchmark" } | null;
  require_reproduction: boolean;
}

/** By id, the subgroups that any board of a private split has shown in one release. */
export interface ShownGroups {
  release: string;
  split: string;
  task: string;
  sizes: string[];
  scores: string[];
  /** Listed by name, without scores. */
  suppressed: string[];
}

export interface Leaderboard {
  format: "voxtally-leaderboard";
  version: 1;
  evaluator: string;
  benchmark: BenchmarkInfo;
  /** Oldest first. */
  releases: { release: string; date: string; note: string }[];
  entries: Entry[];
  splits: SplitResults[];
  shifts: TaskShift[];
  /** Oldest first, and undated items before them. */
  log: LogItem[];
  /** Null is "not reported". */
  ledger: Ledger | null;
  /** Later boards publish nothing that would give a suppressed cell away beside these. */
  shown_groups?: ShownGroups[];
}

export interface ServedFile {
  /** Within the benchmark's or the submission's folder. */
  path: string;
  url: string;
  sha256: string;
  size: number;
}

/** What the scoring page needs to rebuild a benchmark's folder. */
export interface BenchmarkFiles {
  format: "voxtally-files";
  version: 1;
  definition: ServedFile;
  /** The public splits that have references. `images` are the scans in SPLIT/TASK/images/. */
  splits: { id: string; files: ServedFile[]; images: ServedFile[] }[];
  /** The submissions of a synthetic benchmark, for one split each. */
  samples: { id: string; title: string; split: string; files: ServedFile[] }[];
}

export interface Leader extends Interval {
  split: string;
  split_title: string;
  task: string;
  model: string;
  metric: string;
  metric_title: string;
  unit: string;
  /** Its pretraining overlaps the task. */
  contaminated: boolean;
  /** How many other models cannot be told from it. */
  tied: number;
}

export interface BenchmarkSummary
  extends Pick<
    BenchmarkInfo,
    "id" | "title" | "description" | "licence" | "synthetic" | "release" | "imported"
  > {
  tasks: Pick<TaskInfo, "id" | "title" | "kind" | "dataset">[];
  /** The entries with a published score. */
  models: number;
  /** For each task, on the first board of the test split or, with none, of the first split. */
  leaders: Leader[];
  /** A `Leaderboard`. The receipt of a private result is beside it, at receipts/SPLIT/ENTRY.json. */
  leaderboard_url: string;
  /** A `BenchmarkFiles`. */
  files_url: string;
}

/** data/index.json */
export interface SiteIndex {
  format: "voxtally-site";
  version: 1;
  evaluator: string;
  benchmarks: BenchmarkSummary[];
}
