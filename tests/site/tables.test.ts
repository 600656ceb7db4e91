import assert from "node:assert/strict";
import { test } from "node:test";
import { type Column, csvRows, sortRows, textTable } from "../../site/src/ui/columns.ts";
import { toCsv, toLatex, toMarkdown } from "../../site/src/ui/export.ts";

type Row = [name: string, score: number | null];

const rows: Row[] = [
  ["m10", 0.5],
  ["m2", null],
  ["m1", 0.75],
  ["m3", 0.5],
];
const columns: Column<Row>[] = [
  { id: "name", title: "Model", value: ([name]) => name },
  { id: "dice", title: "Dice", numeric: true, value: ([, score]) => score, csv: { n: () => 7 } },
];
const order = (sort?: string) =>
  sortRows(rows, columns, sort)
    .map(([name]) => name)
    .join(" ");

test("names sort by the numbers in them", () => {
  assert.equal(order("name"), "m1 m2 m3 m10");
});

test("blanks sort last either way, and equals keep their order", () => {
  assert.equal(order("dice"), "m10 m3 m1 m2");
  assert.equal(order("-dice"), "m1 m10 m3 m2");
  assert.equal(order("unknown"), "m10 m2 m1 m3");
});

test("CSV has ids, further columns and empty blanks, and text has titles and dashes", () => {
  assert.equal(toCsv(csvRows(rows.slice(0, 2), columns)), "name,dice,n\nm10,0.5,7\nm2,,7\n");
  assert.deepEqual(textTable(rows.slice(0, 2), columns), {
    headers: ["Model", "Dice"],
    numeric: [false, true],
    rows: [
      ["m10", "0.5"],
      ["m2", "–"],
    ],
  });
});

test("CSV quotes separators, and a spreadsheet runs none of its text", () => {
  assert.equal(toCsv([["a,b", 'say "x"', "a;b", "a\nb"]]), '"a,b","say ""x""","a;b","a\nb"\n');
  assert.equal(toCsv([["=1+1", " +x", "-x", "@x", -1, 0]]), "'=1+1,' +x,'-x,'@x,-1,0\n");
});

test("Markdown keeps markup as text", () => {
  const table = { headers: ["a|b", "n"], numeric: [false, true], rows: [["<b>\n[x]_", "1"]] };
  assert.equal(
    toMarkdown(table, "*note*"),
    String.raw`| a\|b | n |
| --- | ---: |
| \<b\> \[x\]\_ | 1 |

\*note\*
`,
  );
});

test("LaTeX keeps commands as text", () => {
  const table = {
    headers: ["R&D_1", "Dice ↑"],
    numeric: [false, true],
    rows: [["[a] \\b{c}", "−1–2"]],
  };
  assert.equal(
    toLatex(table, "95% #1"),
    String.raw`% Needs \usepackage{booktabs}
\begin{table}
\caption{95\% \#1}
\begin{tabular}{lr}
\toprule
R\&D\_1 & Dice $\uparrow$ \\
\midrule
{[}a] \textbackslash{}b\{c\} & $-$1--2 \\
\bottomrule
\end{tabular}
\end{table}
`,
  );
});
