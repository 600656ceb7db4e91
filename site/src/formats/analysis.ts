// The statistics of one submission, as a report holds them. docs/statistics.md defines each figure.
// An undefined number is null. Intervals are 95%.

export interface Interval {
  value: number | null;
  low: number | null;
  high: number | null;
}

export interface RunSpread {
  values: (number | null)[];
  sd: number | null;
  /** The Student-t interval of the runs' mean. */
  low: number | null;
  high: number | null;
  /** The standard error that combines the runs and the bootstrap. */
  se: number | null;
}

/** With several runs, `value` is their mean. */
export interface Estimate extends Interval {
  /** The standard deviation over the bootstrap draws. */
  se: number | null;
  /** Absent where there are none. */
  undefined_draws?: number;
  /** Absent for one run. */
  runs?: RunSpread;
}

/** A subgroup's score less that of all other cases. */
export interface Gap extends Interval {
  /** These three are null where either side is too small to judge. */
  test: "bootstrap" | "fisher" | "mann_whitney" | null;
  p: number | null;
  /** Corrected within the attribute or, for a crossing, within all crossings. */
  p_holm: number | null;
}

export interface Score extends Estimate {
  /** "all", or the id of one of the task's `subgroups`. */
  subgroup: string;
  class: string;
  metric: string;
  /**
   * The cases and the patients behind the value. On a private board with a rare class, both are
   * null for the whole split over all classes.
   */
  n: number | null;
  patients: number | null;
  /** Absent for a bootstrap interval. */
  interval?: "wilson";
  /** Why the value is null. */
  reason?: string;
  /** For a mean over classes: how many have a score. */
  classes?: number;
  /** For AUC and its kin: the patients with a positive, and those with a negative. */
  positives?: number;
  negatives?: number;
  /** In subgroups, for the first metric and for all that are means or counts. */
  gap?: Gap;
}

export interface Subgroup {
  /** "sex=F", or for a crossing "age=40 to <50 & sex=F". */
  id: string;
  /** "sex" or "age × sex". */
  attribute: string;
  /** "F" or "40 to <50 × F". Blank values are "unknown". */
  value: string;
  /** One part, or several for a crossing. */
  parts: { column: string; value: string }[];
  /** A group of "items", such as small lesions, has a metric of its own. */
  of: "cases" | "items";
  cases: number;
  patients: number;
  too_small: boolean;
}

/** A subgroup that scores worse than the rest on the first metric, class "all". */
export interface WorstGroup {
  subgroup: string;
  value: number;
  gap: number;
  /** Corrected for all the groups that were searched. */
  p_holm: number | null;
  searched: number;
}

/** The bad end of the per-case values. */
export interface Failure {
  class: string;
  metric: string;
  n: number;
  patients: number;
  /** The 5th percentile, or the 95th where lower is better. */
  worst_5_percent: Estimate;
  /** The share of structures that were missed. Absent where the metric cannot tell. */
  missed?: Estimate;
}

/** Touchstone's recipe for one attribute and class of the first metric. */
export interface GroupTest {
  attribute: string;
  class: string;
  kruskal_wallis_p: number | null;
  /** How many Mann–Whitney tests followed. */
  tests: number;
  /** `model` is empty in a report. */
  significant: { model: string; first: string; second: string; p: number; p_bonferroni: number }[];
}

export interface ModelAnalysis {
  /** Subgroup "all" comes first. */
  scores: Score[];
  /** At most five, worst first, among the groups large enough to judge. */
  worst_groups: WorstGroup[];
  failures: Failure[];
}

export interface TaskAnalysis extends ModelAnalysis {
  subgroups: Subgroup[];
  /** Empty unless the benchmark asks for the recipe. */
  group_tests: GroupTest[];
}

/** The mean of the first metrics of some tasks. */
export interface CombinedScore extends Estimate {
  id: string;
  title: string;
  /** What was not submitted. With any, the value is null. */
  missing_tasks: string[];
}

export interface Analysis {
  tasks: TaskAnalysis[];
  categories: CombinedScore[];
  /** Null unless the benchmark defines it. */
  overall: CombinedScore | null;
}

export type PairTest = "wilcoxon" | "bootstrap";

/** Two models on the same cases. */
export interface PairedScore {
  metric: string;
  class: string;
  first: number | null;
  second: number | null;
  /** First less second. */
  difference: Interval;
  test: PairTest;
  /** The patients that the test read. */
  pairs: number;
  /** Two-sided, and corrected over the classes of the metric. Class "all" stands alone. */
  p: number | null;
  p_holm: number | null;
  /** Null where the test cannot tell them apart. */
  better: "first" | "second" | null;
}

export interface PairedComparison {
  /** The tasks that both submissions have. */
  tasks: { id: string; scores: PairedScore[] }[];
}

/** What `place_among` takes. */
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
