// One figure of each model against another.
import type { Estimate } from "../ui/format";
import type { Draw } from "./figure";
import { CHARACTER_WIDTH, shorten } from "./layout";

export interface ScatterPoint {
  label: string;
  x: Estimate;
  y: Estimate;
  colour?: string;
}

export interface ScatterOptions {
  xLabel: string;
  yLabel: string;
  /** With "utc", x is in milliseconds since 1970. */
  xScale?: "linear" | "log" | "utc";
  /** Rules the line on which x equals y. */
  diagonal?: boolean;
}

type Scale = { apply: (value: unknown) => number };

const LABEL_WIDTH = 130;
const LABEL_HEIGHT = 14;
const MOST_LABELS = 25;

/** Labels points in turn, on the side with more room, but for those that would cover another. */
function placeLabels(points: readonly ScatterPoint[], x: Scale, y: Scale, width: number) {
  const placed: { point: ScatterPoint; text: string; left: number; right: number; top: number }[] =
    [];
  for (const point of points.slice(0, MOST_LABELS)) {
    const text = shorten(point.label, LABEL_WIDTH);
    const length = text.length * CHARACTER_WIDTH;
    const centre = x.apply(point.x.value);
    const left = centre + length + 8 > width ? centre - length - 6 : centre + 6;
    const box = { point, text, left, right: left + length, top: y.apply(point.y.value) };
    const covers = placed.some(
      (other) =>
        other.left < box.right &&
        box.left < other.right &&
        Math.abs(other.top - box.top) < LABEL_HEIGHT,
    );
    if (!covers) placed.push(box);
  }
  return placed;
}

function extent(estimates: Estimate[]): [number, number] {
  const values = estimates.flatMap(({ value, low, high }) => [value, low, high]);
  const known = values.filter((value) => value != null);
  return [Math.min(...known), Math.max(...known)];
}

/** Earlier points get their labels first. */
export function scatter(points: readonly ScatterPoint[], options: ScatterOptions): Draw {
  const { xLabel, yLabel, xScale = "linear", diagonal = false } = options;
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const xDomain = extent(diagonal ? [...xs, ...ys] : xs);
  const yDomain = diagonal ? xDomain : extent(ys);
  const data = points.map(({ label, x, y, colour = "var(--accent)" }) => ({
    label,
    colour,
    x: x.value,
    y: y.value,
    xLow: x.low,
    xHigh: x.high,
    yLow: y.low,
    yHigh: y.high,
  }));
  const whisker = { stroke: "colour", strokeOpacity: points.length > 50 ? 0.15 : 0.45 };
  return (plot, available) => {
    const width = Math.min(available, 640);
    const height = Math.round(Math.max(300, width * 0.72));
    const x = { type: xScale, domain: xDomain, range: [66, width - 20] };
    const y = { type: "linear" as const, domain: yDomain, range: [height - 56, 44] };
    const labels = placeLabels(points, plot.scale({ x }), plot.scale({ y }), width);
    const grid = { stroke: "var(--rule)", strokeOpacity: 1, ticks: 5 };
    const axis = { ticks: 5, tickSize: 0, labelArrow: "none", fill: "var(--muted)" } as const;
    return {
      width,
      height,
      marginLeft: 50,
      marginRight: 4,
      marginTop: 28,
      marginBottom: 44,
      x,
      y,
      marks: [
        plot.gridY(grid),
        plot.frame({ anchor: "bottom", stroke: "var(--edge)" }),
        plot.axisX({ ...axis, tickSize: 4, label: xLabel, labelAnchor: "center" }),
        plot.axisY({ ...axis, label: yLabel }),
        diagonal
          ? plot.line(
              xDomain.map((end) => [end, end]),
              { stroke: "var(--edge)", strokeWidth: 1, strokeDasharray: "3 3" },
            )
          : null,
        plot.ruleX(data, { ...whisker, x: "x", y1: "yLow", y2: "yHigh" }),
        plot.ruleY(data, { ...whisker, y: "y", x1: "xLow", x2: "xHigh" }),
        plot.dot(data, {
          x: "x",
          y: "y",
          r: points.length > 50 ? 2.5 : 4,
          fill: "colour",
          title: "label",
        }),
        plot.text(labels, {
          x: { value: "left", scale: null },
          y: { value: "top", scale: null },
          text: "text",
          textAnchor: "start",
          dy: -8,
          fontSize: 12,
          fill: "var(--ink)",
          stroke: "var(--paper)",
        }),
      ],
    };
  };
}
