// Tables as CSV, Markdown and LaTeX. Whatever a cell holds, it stays text in the program that opens it.

export type Cell = string | number | null | undefined;

export interface TextTable {
  headers: string[];
  /** Which columns align to the right. */
  numeric: boolean[];
  rows: string[][];
}

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run a cell that starts like a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(csvCell).join(",")}\n`).join("");
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

export function toMarkdown({ headers, numeric, rows }: TextTable, note: string): string {
  const escaped = (text: string) => oneLine(text).replace(/[\\`*_[\]<>|&~$#]/g, "\\$&");
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  return [
    line(headers.map(escaped)),
    line(numeric.map((right) => (right ? "---:" : "---"))),
    ...rows.map((row) => line(row.map(escaped))),
    "",
    `${escaped(note)}\n`,
  ].join("\n");
}

const LATEX: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  // After a line break, a bare bracket or star would be read as the break's argument.
  "[": "{[}",
  "*": "{*}",
  "–": "--",
  "−": "$-$",
  "×": "$\\times$",
  "≤": "$\\leq$",
  "≥": "$\\geq$",
  "↑": "$\\uparrow$",
  "↓": "$\\downarrow$",
  "·": "$\\cdot$",
};

function latexText(text: string): string {
  return oneLine(text).replace(/[&%$#_{}\\~^<>|[*–−×≤≥↑↓·]/g, (sign) => LATEX[sign] ?? `\\${sign}`);
}

export function toLatex({ headers, numeric, rows }: TextTable, note: string): string {
  const line = (cells: string[]) => `${cells.map(latexText).join(" & ")} \\\\`;
  return [
    "% Needs \\usepackage{booktabs}",
    "\\begin{table}",
    `\\caption{${latexText(note)}}`,
    `\\begin{tabular}{${numeric.map((right) => (right ? "r" : "l")).join("")}}`,
    "\\toprule",
    line(headers),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    "\\end{tabular}",
    "\\end{table}\n",
  ].join("\n");
}
