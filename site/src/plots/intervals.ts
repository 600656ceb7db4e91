// A forest plot: a row for each estimate, as a dot on its interval.
import { type Estimate, formatEstimate } from "../ui/format";
import type { Draw } from "./figure";
import { labelledRows, NARROW, ROW_HEIGHT, valueAxis, widestLabel } from "./layout";

export interface IntervalRow extends Estimate {
  label: string;
  colour?: string;
  /** Values behind the estimate, such as single runs, drawn as rings. */
  parts?: readonly (number | null)[];
}

export interface IntervalOptions {
  axis: string;
  decimals: number;
  /** A value to rule across all rows, such as 0 for differences. */
  reference?: number | null;
}

export function intervals(rows: readonly IntervalRow[], options: IntervalOptions): Draw {
  return (plot, width) => {
    const labels = rows.map((row) => row.label);
    const { axis, y, marginLeft } = labelledRows(plot, labels, width);
    const data = rows.map((row, index) => ({
      ...row,
      y: index,
      colour: row.colour ?? "var(--accent)",
      text: formatEstimate(width < NARROW ? { value: row.value } : row, options.decimals),
    }));
    const parts = data.flatMap(({ y, parts = [] }) => parts.map((x) => ({ x, y })));
    const marginRight = widestLabel(data.map((row) => row.text)) + 16;
    return {
      height: rows.length * ROW_HEIGHT + 48,
      marginLeft,
      marginRight,
      marginTop: 4,
      marginBottom: 44,
      x: { type: "linear", inset: 10 },
      y,
      marks: [
        axis,
        valueAxis(plot, options.axis, width),
        plot.ruleX([options.reference], { stroke: "var(--muted)", strokeDasharray: "3 3" }),
        plot.ruleY(data, { y: "y", x1: "low", x2: "high", stroke: "colour", strokeWidth: 2 }),
        plot.dot(parts, { x: "x", y: "y", r: 3, stroke: "var(--muted)", strokeWidth: 1 }),
        plot.dot(data, { x: "value", y: "y", r: 4, fill: "colour" }),
        plot.text(data, { y: "y", text: "text", frameAnchor: "right", dx: marginRight - 2 }),
      ],
    };
  };
}
