import type { Interval, Ranking } from "#formats";
import { isSignificant } from "./scores";

export interface Pair {
  /** The first model's score less the second's. */
  difference: Interval;
  /** One-sided and corrected: that the first is better, and that the second is. */
  pFirst: number | null;
  pSecond: number | null;
  winner: "first" | "second" | null;
}

export const PAIR_TESTS = {
  wilcoxon: "one-sided Wilcoxon signed-rank tests on each patient's value",
  bootstrap: "one-sided tests of the paired bootstrap difference",
};

/** Reads two models' cells of a ranking's matrices. Undefined where it lacks either model. */
export function pairOf(
  { models, pairs }: Ranking,
  first: string,
  second: string,
): Pair | undefined {
  const row = models.findIndex(({ id }) => id === first);
  const column = models.findIndex(({ id }) => id === second);
  if (row < 0 || column < 0) return undefined;
  const cell = (matrix: (number | null)[]) => matrix[row * models.length + column] ?? null;
  const pFirst = cell(pairs.p_holm);
  const pSecond = pairs.p_holm[column * models.length + row] ?? null;
  const withheld = models[row]?.score.withheld ?? models[column]?.score.withheld;
  return {
    difference: {
      value: cell(pairs.difference),
      low: cell(pairs.low),
      high: cell(pairs.high),
      ...(withheld && { withheld }),
    },
    pFirst,
    pSecond,
    winner: isSignificant(pFirst) ? "first" : isSignificant(pSecond) ? "second" : null,
  };
}
