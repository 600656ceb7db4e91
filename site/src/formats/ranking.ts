// Many models compared, as leaderboards and `voxtally rank --json` hold them.
// docs/statistics.md defines each figure.

import type {
  Estimate,
  GroupTest,
  Interval,
  ModelAnalysis,
  PairTest,
  Subgroup,
} from "./analysis.ts";
import type { MetricInfo } from "./report.ts";

export type RankingMethod = "mean" | "median" | "mean_rank" | "wins";

export interface Standing {
  id: string;
  /** The ranking metric, class "all". */
  score: Estimate;
  /** What the method ranks by: the score, the median, the mean rank or the wins. */
  statistic: number | null;
  /** From 1; equals share the better rank. Null where the score is undefined. */
  rank: number | null;
  /** These three are null with no draws. */
  rank_low: number | null;
  rank_high: number | null;
  chance_first: number | null;
  /** (rank, share of the draws) for the ranks that occurred. */
  rank_shares: [number, number][];
  /** True for the leader too. */
  tied_with_leader: boolean;
  /** How many models it is significantly better than. */
  wins: number;
}

/** Square and row-major, in the order of `models`, to five significant digits. */
export interface Pairs {
  test: PairTest;
  /** The row's score less the column's, with its interval. */
  difference: (number | null)[];
  low: (number | null)[];
  high: (number | null)[];
  /** One-sided, that the row is better than the column. Significant below 0.05. */
  p_holm: (number | null)[];
}

export interface Ranking<Model extends Standing = Standing> {
  better: "higher" | "lower";
  /** "mean" where the method that was asked for needs per-case values and there are none. */
  method: RankingMethod;
  /** In rank order. */
  models: Model[];
  pairs: Pairs;
  /** For each method that applies. */
  winners: { method: RankingMethod; models: string[] }[];
  winner_depends_on_method: boolean;
}

/** What an imported model scores on all the cases that it has, which others may lack. */
export interface Coverage {
  cases: number;
  /** The cases that any model has. */
  of: number;
  own_score: number | null;
  own_rank: number | null;
}

export interface TaskStanding extends Standing, ModelAnalysis {
  /** For imported scores only. */
  coverage?: Coverage;
}

/** It names cases, so it is for the maintainer and never published from a private split. */
export interface Suspects {
  /** Null where the task has no per-case values or fewer than three models. */
  metric: string | null;
  cases: {
    case: string;
    class: string;
    /** How many models score far below their usual, of those with a value. */
    models: number;
    of: number;
    /** Medians over the models: on this case, and of their usual scores. */
    value: number;
    usual: number;
  }[];
  /** The ranking without those cases, in its own order. Empty where there are none. */
  ranking_without: { id: string; statistic: number | null; rank: number | null }[];
}

export interface TaskRanking extends Ranking<TaskStanding> {
  id: string;
  /** The id of the first of `metrics`. */
  metric: string;
  metrics: MetricInfo[];
  classes: string[];
  /** What the ranking rests on: for imported scores, the cases that every model has. */
  cases: number;
  patients: number;
  subgroups: Subgroup[];
  group_tests: GroupTest[];
  /** `patients` are those of the site. Empty where the task names no site column. */
  without_site: { site: string; patients: number; winners: string[] }[];
  winner_depends_on_site: boolean;
  suspects: Suspects;
}

/** Among the models that have all of its tasks. */
export interface CombinedRanking extends Ranking {
  id: string;
  title: string;
}

export interface SplitRanking {
  tasks: TaskRanking[];
  categories: CombinedRanking[];
  overall: CombinedRanking | null;
}

/** One model's ranking metric on two splits. */
export interface Shift {
  id: string;
  metric: string;
  classes: {
    class: string;
    inside: number | null;
    outside: number | null;
    inside_patients: number;
    outside_patients: number;
    /** Outside less inside. */
    change: Interval;
  }[];
}

export interface RankingFile extends TaskRanking {
  format: "voxtally-ranking";
  version: 1;
  evaluator: string;
  bootstrap: { draws: number; seed: number };
}
