// The command lines that repeat a run of this page.
import type { ScoreRequest } from "../../engine/protocol";
import type { Selection } from "./input/selection";

export const REPORT_FILE = "voxtally-report.json";
export const RECEIPT_FILE = "voxtally-receipt.json";

/** One word of a POSIX shell, whatever it holds. */
function quoted(word: string): string {
  return /^[\w./:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The name of the one thing chosen, or a stand-in for a folder that holds them all. */
export function typedPath({ roots }: Selection, standIn: string): string {
  const [root] = roots;
  if (root === undefined || roots.length > 1) return standIn;
  return root.startsWith("-") ? `./${root}` : root;
}

export function verifyCommand(benchmark: string, submission: string): string {
  return ["voxtally", "verify", RECEIPT_FILE, benchmark, submission].map(quoted).join(" ");
}

/** `request` holds the paths as they would be typed. */
export function compareCommand(request: ScoreRequest): string {
  const { reference = "", prediction = "", options = {}, by = [], classes = [] } = request;
  const flags = [
    ...(["kind", "missing", "metadata", "patient", "metrics", "bootstrap"] as const).map((name) => [
      `--${name}`,
      String(request[name] ?? ""),
    ]),
    ...Object.entries(options).map(([name, value]) => ["--set", `${name}=${value}`]),
    ...classes.map((typed) => ["--class", typed]),
    ...by.map((column) => ["--by", column]),
  ].filter(([, value]) => value);
  const words = ["voxtally", "compare", reference, prediction, ...flags.flat()];
  return `${words.map(quoted).join(" ")} --json check.json && cmp check.json ${REPORT_FILE}`;
}
