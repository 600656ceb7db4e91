// The curves and the confusion matrix that a task's kind supplies.
import { useState } from "preact/hooks";
import type { Curve, TaskReport } from "#formats";
import { type Draw, Figure, SERIES } from "../../../plots/figure";
import { heatMap } from "../../../plots/heat_map";
import { Select } from "../../../ui/controls";
import { formatCount } from "../../../ui/format";
import { ALL } from "./scored";

const TITLES: Record<string, string> = {
  roc: "ROC",
  precision_recall: "Precision and recall",
  reliability: "Reliability",
  froc: "FROC",
};
/** The diagonal is chance in the one and perfect calibration in the other. */
const WITH_DIAGONAL = ["roc", "reliability"];
const LARGEST_SIDE = 400;

function colourOf(curve: Curve, classes: string[]): string {
  return SERIES[classes.indexOf(curve.class)] ?? "var(--muted)";
}

function drawCurves(curves: [Curve, ...Curve[]], classes: string[]): Draw {
  const [{ type, x_label, y_label }] = curves;
  const widest = Math.max(1, ...curves.flatMap(({ points }) => points.map(([x]) => x)));
  const diagonal = WITH_DIAGONAL.includes(type) ? [0, 1] : [];
  const axis = { ticks: 5, grid: true, tickSize: 0, labelArrow: "none" } as const;
  return (plot, available) => ({
    width: Math.min(available, LARGEST_SIDE),
    height: Math.min(available, LARGEST_SIDE),
    marginTop: 28,
    marginBottom: 42,
    x: { ...axis, domain: [0, widest], label: x_label, labelAnchor: "center" },
    y: { ...axis, domain: [0, 1], label: y_label },
    marks: [
      plot.line(diagonal, { x: Number, y: Number, stroke: "var(--edge)", strokeDasharray: "3 3" }),
      curves.map((curve) => {
        const colour = colourOf(curve, classes);
        // Bins hold few cases each, and lines between them would be mostly noise.
        if (type === "reliability") return plot.dot(curve.points, { fill: colour, r: 3 });
        return plot.line(curve.points, { stroke: colour, strokeWidth: 1.75 });
      }),
    ],
  });
}

function Curves({ curves }: { curves: Curve[] }) {
  const [chosen, setChosen] = useState(0);
  // More lines than colours could not be told apart, so classes are shown a group at a time.
  const names = [...new Set(curves.map((curve) => curve.class))];
  const pages = [...Map.groupBy(names, (_, index) => Math.floor(index / SERIES.length)).values()];
  const shown = pages[chosen] ?? [];
  const byType = Map.groupBy(
    curves.filter((curve) => shown.includes(curve.class)),
    ({ type }) => type,
  );
  return (
    <>
      {pages.length > 1 && (
        <Select
          label="Classes to plot"
          value={String(chosen)}
          choices={pages.map((page, index) => ({
            id: String(index),
            title: `${page[0]} to ${page.at(-1)}`,
          }))}
          onChange={(id) => setChosen(Number(id))}
        />
      )}
      <div class="curves">
        {[...byType].map(([type, own]) => (
          <Figure
            key={type}
            title={TITLES[type] ?? type}
            draw={drawCurves(own as [Curve], shown)}
            legend={own
              .filter((curve) => curve.class !== ALL)
              .map((curve) => ({ label: curve.class, colour: colourOf(curve, shown) }))}
          />
        ))}
      </div>
    </>
  );
}

function Confusion({ classes, counts }: { classes: string[]; counts: number[][] }) {
  const cells = counts.flatMap((line, row) =>
    line.map((count, column) => ({
      row,
      column,
      strength: count / Math.max(1, ...line),
      colour: row === column ? "var(--better)" : "var(--worse)",
      text: formatCount(count),
      detail: `${classes[row]} predicted as ${classes[column]}`,
    })),
  );
  return (
    <Figure
      title="Confusion"
      note="Rows are the reference and columns the prediction. Each row is shaded by its own largest count."
      draw={heatMap({ rows: classes, columns: classes, cells })}
    />
  );
}

export function Figures({ task, run }: { task: TaskReport; run: number }) {
  const { curves = [], confusion = [] } = task.runs[run] ?? {};
  if (curves.length + confusion.length === 0) return null;
  return (
    <>
      <h3>Figures</h3>
      {curves.length > 0 && <Curves curves={curves} />}
      {confusion.length > 0 && <Confusion classes={task.classes} counts={confusion} />}
    </>
  );
}
