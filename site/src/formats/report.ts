// What `--json` writes and what the library says about itself.

import type { Analysis, TaskAnalysis } from "./analysis.ts";

export interface Problem {
  severity: "error" | "warning" | "hint";
  code: string;
  file: string;
  place: string;
  message: string;
  remedy: string;
}

export interface MetricInfo {
  id: string;
  title: string;
  unit: string;
  better: "higher" | "lower";
  /** Null where the metric has no bound. */
  lowest: number | null;
  highest: number | null;
  /** A plain measurement, such as a volume: no value is better than another. */
  descriptive: boolean;
}

export type OptionValue = boolean | number | string | number[];

export interface KindInfo {
  id: string;
  title: string;
  options: { name: string; default: OptionValue; description: string; choices: string[] }[];
  metrics: MetricInfo[];
}

export interface Conventions {
  missing: "error" | "worst" | "empty";
  options: Record<string, OptionValue>;
  /** The classes that override an option. */
  classes: { name: string; tolerance_mm?: number; threshold?: number }[];
}

export interface InputHashes {
  sha256: string;
  files: { key: string; sha256: string }[];
}

export interface Curve {
  type: "roc" | "precision_recall" | "reliability" | "froc";
  class: string;
  x_label: string;
  y_label: string;
  points: [number, number][];
}

export interface RunReport {
  /** Empty where there is one run. */
  name: string;
  inputs: InputHashes;
  /** How often each special rule was applied. */
  tallies: Record<string, number>;
  /** A value for each of the task's `case_ids`. */
  case_values: { metric: string; class: string; values: (number | null)[] }[];
  curves: Curve[];
  /** `[reference][predicted]` over the task's classes, or empty. */
  confusion: number[][];
}

export interface TaskReport extends TaskAnalysis {
  id: string;
  title: string;
  kind: string;
  dataset: string;
  conventions: Conventions;
  cases: number;
  patients: number;
  classes: string[];
  /** The first ranks the models. */
  metrics: MetricInfo[];
  reference: InputHashes;
  metadata_sha256: string | null;
  case_ids: string[];
  runs: RunReport[];
}

export interface Report extends Omit<Analysis, "tasks"> {
  format: "voxtally-report";
  version: 1;
  evaluator: string;
  /** Both are null for `compare`. */
  benchmark: {
    id: string;
    title: string;
    release: string;
    synthetic: boolean;
    sha256: string;
  } | null;
  split: { id: string; role: string; visibility: string } | null;
  bootstrap: { draws: number; seed: number };
  tasks: TaskReport[];
}
