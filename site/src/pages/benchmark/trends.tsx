// Score against size, speed and date.
import { Figure } from "../../plots/figure";
import { type ScatterOptions, scatter } from "../../plots/scatter";
import { plural, withUnit } from "../../ui/format";
import { Notice } from "../../ui/page";
import { LEAD_LEGEND, leadColour } from "./scores";
import { type Model, type RankedView, visibleRows } from "./view";

interface Trend {
  name: string;
  axis: string;
  scale: ScatterOptions["xScale"];
  note: string;
  value: (model: Model, view: RankedView) => number | null;
}

const TRENDS: Trend[] = [
  {
    name: "size",
    axis: "Parameters",
    scale: "log",
    note: "Parameters are as declared.",
    value: ({ manifest }) => manifest.parameters,
  },
  {
    name: "speed",
    axis: "Inference time, seconds a case",
    scale: "log",
    note: "Times are as declared, each on the team's own hardware.",
    value: ({ manifest }) => manifest.inference.seconds_per_case,
  },
  {
    name: "date",
    axis: "Date of the result",
    scale: "utc",
    note: "The date is that of the held-out access, or else as declared.",
    value: ({ id }, { split }) => {
      const date = Date.parse(split.results.find(({ entry }) => entry === id)?.date ?? "");
      return Number.isNaN(date) ? null : date;
    },
  },
];

function TrendFigure({ view, trend }: { view: RankedView; trend: Trend }) {
  const rows = visibleRows(view, view.ranking.models).filter(
    (row) => row.standing.score.value !== null,
  );
  const points = rows.flatMap(({ model, standing }) => {
    const value = trend.value(model, view);
    const colour = leadColour(standing);
    return value === null ? [] : [{ label: model.label, x: { value }, y: standing.score, colour }];
  });
  if (points.length === 0) {
    return (
      <div>
        <Notice>Score against {trend.name}: not reported for any model.</Notice>
      </div>
    );
  }
  const absent = rows.length - points.length;
  const hasZero = points.some(({ x }) => x.value === 0);
  return (
    <Figure
      title={`Score against ${trend.name}`}
      draw={scatter(points, {
        xLabel: trend.axis,
        yLabel: withUnit(view.measure),
        xScale: trend.scale === "log" && hasZero ? "linear" : trend.scale,
      })}
      legend={LEAD_LEGEND}
      note={`${trend.note}${absent ? ` Not reported, and so not drawn, for ${plural(absent, "model")}.` : ""}`}
    />
  );
}

export function TrendsTab({ view }: { view: RankedView }) {
  return (
    <div class="columns wide">
      {TRENDS.map((trend) => (
        <TrendFigure key={trend.name} view={view} trend={trend} />
      ))}
    </div>
  );
}
