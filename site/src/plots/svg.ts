// A plot as a file of its own: light colours written out, with its legend and caption.

export interface LegendItem {
  label: string;
  /** Absent where the label explains a sign. */
  colour?: string;
  opacity?: number;
}

const LINE_HEIGHT = 18;
const CHARACTER_WIDTH = 6.5;

function element(name: string, attributes: Record<string, string | number>, text = ""): Element {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.textContent = text;
  return node;
}

function wrap(text: string, width: number): string[] {
  const characters = Math.max(20, Math.floor(width / CHARACTER_WIDTH));
  return text.match(new RegExp(`\\S.{0,${characters}}(?=\\s|$)|\\S+`, "g")) ?? [];
}

/** Writes the legend and the caption below the plot, and returns the new height. */
function annotate(svg: Element, caption: string, legend: LegendItem[]): number {
  let y = Number(svg.getAttribute("height"));
  const line = (text: string, x: number) => {
    y += LINE_HEIGHT;
    svg.append(element("text", { x, y, "text-anchor": "start" }, text));
  };
  for (const { label, colour = "none", opacity = 1 } of legend) {
    line(label, 24);
    svg.append(element("rect", { x: 8, y: y - 10, width: 11, height: 11, fill: colour, opacity }));
  }
  for (const text of wrap(caption, Number(svg.getAttribute("width")) - 16)) line(text, 8);
  return y + LINE_HEIGHT / 2;
}

/** Replaces CSS variables with their light colours, since drawing programs cannot read them. */
function writeOutColours(svg: Element): void {
  const probe = document.body.appendChild(document.createElement("div"));
  probe.className = "light";
  const tokens = getComputedStyle(probe);
  for (const node of [svg, ...svg.querySelectorAll("*")]) {
    for (const name of ["fill", "stroke"]) {
      const value = node.getAttribute(name)?.replace("currentColor", "var(--ink)");
      const token = value?.match(/^var\((--[\w-]+)\)$/)?.[1];
      if (token) node.setAttribute(name, tokens.getPropertyValue(token).trim());
    }
  }
  probe.remove();
}

export function standaloneSvg(plot: SVGSVGElement, caption: string, legend: LegendItem[]): string {
  const svg = plot.cloneNode(true) as SVGSVGElement;
  const height = annotate(svg, caption, legend);
  svg.prepend(element("rect", { width: "100%", height: "100%", fill: "#fff" }));
  svg.setAttribute("height", String(height));
  svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${height}`);
  svg.setAttribute("font-family", "'Source Sans 3', Helvetica, Arial, sans-serif");
  svg.setAttribute("font-size", "12");
  writeOutColours(svg);
  return new XMLSerializer().serializeToString(svg);
}
