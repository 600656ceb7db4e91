// Times the sorting of a leaderboard in Chromium, from the click to the frame that shows the result.
//
//   node scripts/benchmarks/board_sort.ts [BENCHMARK...]
//
// It always times a board of 500 synthetic models, and exits with 1 if a sort takes over 200 ms.
// Run scripts/build first.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, type Locator, type Page } from "@playwright/test";
import type { SiteIndex } from "#formats";
import { launchOptions } from "../../tests/e2e/browser.ts";
import { buildSite, crowd, writeBenchmark } from "../../tests/e2e/imported_site.ts";
import { serve } from "../serve.ts";

const LIMIT_MS = 200;

async function timeClick(header: HTMLElement): Promise<number> {
  const before = header.parentElement?.ariaSort;
  const start = performance.now();
  header.click();
  // A timer set within a frame fires once that frame is laid out and painted.
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (header.parentElement?.ariaSort === before) throw new Error("The click did not sort.");
  return performance.now() - start;
}

/** Reads the CPU time of the page's main thread, which a busy machine does not inflate. */
async function cpuClock(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };
}

function medianAndSlowest(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  return `${sorted[sorted.length >> 1]?.toFixed(0)} / ${sorted.at(-1)?.toFixed(0)}`;
}

/** Sorts by each column, both ways, and reports whether the slowest was within the limit. */
async function timeSorts(name: string, table: Locator): Promise<boolean> {
  await table.locator("thead").scrollIntoViewIfNeeded();
  const clock = await cpuClock(table.page());
  const wall: number[] = [];
  const cpu: number[] = [];
  for (const header of await table.locator("thead button").elementHandles()) {
    for (let click = 0; click < 2; click++) {
      const start = await clock();
      wall.push(await header.evaluate(timeClick));
      cpu.push((await clock()) - start);
    }
  }
  console.log(`| ${name} | ${medianAndSlowest(wall)} | ${medianAndSlowest(cpu)} |`);
  return Math.max(...wall) <= LIMIT_MS;
}

async function timeSite(folder: string): Promise<boolean> {
  const index: SiteIndex = JSON.parse(readFileSync(join(folder, "data/index.json"), "utf8"));
  const site = await serve(folder);
  const browser = await chromium.launch(launchOptions);
  const verdicts: boolean[] = [];
  console.log("| Board | Wall ms, median / slowest | CPU ms |\n|---|---:|---:|");
  for (const { id, title } of index.benchmarks) {
    const page = await browser.newPage({ serviceWorkers: "block" });
    await page.goto(`${site.url}#/benchmarks/${id}`, { waitUntil: "networkidle" });
    await page.getByRole("img", { name: "Intervals by model" }).waitFor();
    const table = page.locator("figure[aria-label=Leaderboard]");
    verdicts.push(await timeSorts(title, table));
    await page.close();
  }
  await browser.close();
  site.close();
  return verdicts.every(Boolean);
}

const scratch = mkdtempSync(join(tmpdir(), "voxtally-sort-"));
try {
  const crowded = writeBenchmark(scratch, "500-models", crowd(500));
  buildSite([...process.argv.slice(2), crowded], join(scratch, "site"));
  process.exitCode = (await timeSite(join(scratch, "site"))) ? 0 : 1;
} finally {
  rmSync(scratch, { recursive: true });
}
