// A heat map of models against classes or subgroups, with its numbers as downloads.
import type { BoardStanding, MetricInfo } from "#formats";
import { Figure } from "../../plots/figure";
import { type HeatCell, heatMap, opacityOf } from "../../plots/heat_map";
import { formatEstimate, formatNumber, formatP, plural, UNDEFINED } from "../../ui/format";
import { tableExports } from "../../ui/table";
import { estimateColumn, modelColumn } from "./cells";
import { type BoardScore, changeColour, isSignificant } from "./scores";
import { decimalsOn, plotted, type Row, type View } from "./view";

export interface MapColumn {
  id: string;
  title: string;
  score: (standing: BoardStanding) => BoardScore | undefined;
  tooSmall?: boolean;
}

interface ScoreMapProps {
  view: View;
  title: string;
  metric: MetricInfo;
  rows: Row<BoardStanding>[];
  columns: MapColumn[];
}

type Shown = Exclude<BoardScore, { suppressed: true }>;
type Shade = (score: Shown) => Pick<HeatCell, "strength" | "colour">;

export const changeLegend = (better: string, worse: string) => [
  { label: better, colour: "var(--better)", opacity: opacityOf(1) },
  { label: worse, colour: "var(--worse)", opacity: opacityOf(1) },
];

function shadeByValue(scores: Shown[], { better, descriptive }: MetricInfo): Shade {
  const values = scores.map((score) => score.value).filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return ({ value }) => {
    const position = ((value ?? least) - least) / (most - least || 1);
    // Scores crowd at the good end, and squaring spreads their shades apart.
    return { strength: (better === "higher" || descriptive ? position : 1 - position) ** 2 };
  };
}

function shadeByGap(scores: Shown[], { better }: MetricInfo): Shade {
  const widest = Math.max(...scores.map(({ gap }) => Math.abs(gap?.value ?? 0)));
  return ({ gap }) => ({
    strength: Math.abs(gap?.value ?? 0) / (widest || 1),
    colour: changeColour(gap?.value ?? null, better),
  });
}

function describe(score: Shown, decimals: number): string {
  const { gap } = score;
  const gapLine = gap && `Gap to the rest ${formatEstimate(gap, decimals)}`;
  return [
    `${formatEstimate(score, decimals)}, ${plural(score.patients, "patient")}`,
    gapLine,
    gap?.p_holm != null && `Corrected p: ${formatP(gap.p_holm)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function drawScore(score: BoardScore | undefined, column: MapColumn, shade: Shade, places: number) {
  if (score?.suppressed) return { strength: 0, hollow: true, text: "×", detail: "Suppressed" };
  if (score?.value == null) {
    const detail = score?.reason ?? "No score";
    return { strength: 0, colour: "var(--edge)", text: UNDEFINED, detail };
  }
  const text = formatNumber(score.value, places);
  const detail = describe(score, places);
  if (column.tooSmall) return { strength: 0, hollow: true, text: `(${text})`, detail };
  return { ...shade(score), text: isSignificant(score.gap?.p_holm) ? `${text}*` : text, detail };
}

function noteOn(cells: HeatCell[], columns: MapColumn[], view: View): string {
  const marked = (mark: string) => cells.some((cell) => cell.text?.includes(mark));
  const least = view.split.privacy?.min_patients;
  return [
    columns.some(({ title }) => title.includes("\nn = ")) && "n counts patients.",
    marked("*") && "* The gap is significant after Holm's correction.",
    marked("(") && "Bracketed scores rest on too few patients to judge.",
    marked("×") &&
      `× Suppressed: it rests on under ${least} patients, or would reveal one that does.`,
    marked(UNDEFINED) && "A dash is an undefined score.",
    "The downloads hold every model's intervals.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function ScoreMap({ view, title, metric, rows, columns }: ScoreMapProps) {
  const decimals = decimalsOn(view.split, metric);
  const drawn = plotted(view, rows);
  const judged = drawn
    .flatMap(({ standing }) => columns.map((each) => !each.tooSmall && each.score(standing)))
    .flatMap((score) => (score && !score.suppressed ? [score] : []));
  const byGap = !metric.descriptive && judged.some((score) => score.gap);
  const stronger = metric.descriptive ? "larger value" : "better score";
  const shade = (byGap ? shadeByGap : shadeByValue)(judged, metric);
  const cells = drawn.flatMap(({ model, standing }, row) =>
    columns.map((each, column): HeatCell => {
      const cell = drawScore(each.score(standing), each, shade, decimals);
      return { ...cell, row, column, detail: `${model.label}, ${each.title}\n${cell.detail}` };
    }),
  );
  const exported = columns.map(({ id, title, score }) =>
    estimateColumn<Row<BoardStanding>>({
      id,
      title,
      decimals,
      estimate: (row) => score(row.standing),
    }),
  );
  return (
    <Figure
      title={title}
      draw={heatMap({
        rows: drawn.map(({ model }) => model.label),
        columns: columns.map((column) => column.title),
        cells,
      })}
      legend={[
        ...(byGap ? changeLegend("Better than the rest", "Worse than the rest") : []),
        ...(cells.some((cell) => cell.text === "×") ? [{ label: "× Suppressed" }] : []),
      ]}
      exports={tableExports(rows, [modelColumn(view), ...exported])}
      note={`Stronger colour is a ${byGap ? "wider gap to the model's score on all other cases" : stronger}. ${noteOn(cells, columns, view)}`}
    />
  );
}
