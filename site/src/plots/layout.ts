// Labels and axes for the plots that have one row for each model, class or group.
import type { Markish } from "@observablehq/plot";
import type { Plot } from "./figure";

export const ROW_HEIGHT = 24;
export const CHARACTER_WIDTH = 6.6;
export const NARROW = 560;

/** Cuts from the middle, since the names of related models differ at their ends. */
export function shorten(label: string, pixels: number): string {
  const characters = [...label.replace(/\s+/g, " ")];
  const room = Math.round(pixels / CHARACTER_WIDTH);
  const tail = Math.floor(room * 0.4);
  if (characters.length > room)
    characters.splice(room - tail - 1, characters.length - room + 1, "…");
  return characters.join("");
}

export function widestLabel(labels: readonly string[]): number {
  return CHARACTER_WIDTH * labels.reduce((most, label) => Math.max(most, label.length), 1);
}

/** A band for each label. The domain is their positions, since two rows may share a name. */
export function labelledRows(plot: Plot, labels: readonly string[], width: number) {
  const room = Math.min(widestLabel(labels), Math.max(125, width * 0.34));
  const axis: Markish = plot.axisY({
    tickSize: 0,
    tickPadding: 8,
    label: null,
    text: (row: number) => shorten(labels[row] ?? "", room),
  });
  const y = { type: "band", domain: labels.map((_, row) => row), padding: 0 } as const;
  return { axis, y, marginLeft: room + 20 };
}

/** Light vertical rules, and an axis with its title below the middle. */
export function valueAxis(plot: Plot, label: string, width: number): Markish[] {
  const ticks = width < NARROW ? 3 : 7;
  return [
    plot.gridX({ ticks, stroke: "var(--rule)", strokeOpacity: 1 }),
    plot.axisX({
      ticks,
      label,
      labelAnchor: "center",
      labelArrow: "none",
      tickSize: 0,
      fill: "var(--muted)",
    }),
  ];
}
