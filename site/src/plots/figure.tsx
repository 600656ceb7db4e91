// A captioned plot. Observable Plot loads when the first one is drawn.
import type * as Observable from "@observablehq/plot";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Await, useAsync } from "../ui/async";
import { Exhibit, type Export, Scroller } from "../ui/exhibit";
import { type LegendItem, standaloneSvg } from "./svg";

export type Plot = typeof import("./library");

/** Describes a plot for the width available. Colours are CSS tokens: `var(--accent)`. */
export type Draw = (plot: Plot, width: number) => Observable.PlotOptions;

export interface FigureProps {
  title: string;
  note?: ComponentChildren;
  draw: Draw;
  /** In place of Plot's own legends, which an exported SVG would lose. */
  legend?: LegendItem[];
  /** Downloads beside the SVG, such as the plot's numbers. */
  exports?: Export[];
}

/** Colours for categories, told apart with any colour vision. */
export const SERIES = [1, 2, 3, 4, 5, 6, 7, 8].map((index) => `var(--series-${index})`);

function drawSvg(plot: Plot, options: Observable.PlotOptions, title: string): Element {
  const svg = plot.plot({ ...options, className: "plot", figure: false });
  // The Content-Security-Policy refuses inline style sheets; ours has the same rules.
  svg.querySelector("style")?.remove();
  for (const mark of svg.querySelectorAll("[aria-label]")) mark.removeAttribute("aria-label");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", title);
  return svg;
}

function Canvas({ plot, draw, title }: { plot: Plot; draw: Draw; title: string }) {
  const host = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width) host.current?.replaceChildren(drawSvg(plot, { width, ...draw(plot, width) }, title));
  }, [plot, draw, title, width]);
  return <div ref={host} />;
}

export function Legend({ items }: { items: LegendItem[] }) {
  return (
    <ul class="legend">
      {items.map(({ label, colour, opacity }) => (
        <li key={label}>
          {colour && <span style={{ background: colour, opacity }} />}
          {label}
        </li>
      ))}
    </ul>
  );
}

export function Figure({ title, note, draw, legend = [], exports = [] }: FigureProps) {
  const library = useAsync(() => import("./library"), []);
  const body = useRef<HTMLDivElement>(null);
  const svgExport: Export = {
    label: "SVG",
    extension: "svg",
    type: "image/svg+xml",
    content: (caption) => {
      const svg = body.current?.querySelector("svg");
      const text = typeof note === "string" ? `${caption} ${note}` : caption;
      return svg ? standaloneSvg(svg, text, legend) : "";
    },
  };
  return (
    <Exhibit
      title={title}
      note={note}
      exports={library.state === "ready" ? [svgExport, ...exports] : exports}
    >
      {legend.length > 0 && <Legend items={legend} />}
      <div ref={body}>
        <Scroller label={title}>
          <Await value={library}>
            {(plot) => <Canvas plot={plot} draw={draw} title={title} />}
          </Await>
        </Scroller>
      </div>
    </Exhibit>
  );
}
