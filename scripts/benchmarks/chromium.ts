// Scores a folder in the built site, and writes the seconds that each time took. Each number of
// threads has its own page, and the pages take turns, so that a slow spell of the machine meets all.
//
//   node chromium.ts SITE FOLDER OUT ROUNDS THREADS...
//
// OUT receives THREADS.json, the seconds, and THREADS.csv, the cases' values.
import { readdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, chromium, type Page } from "@playwright/test";
import { launchOptions } from "../../tests/e2e/browser.ts";
import { serve } from "../serve.ts";

const [site = "", folder = "", out = "", rounds = "", ...threadCounts] = process.argv.slice(2);

async function choose(page: Page, zone: string, side: string): Promise<void> {
  const files = readdirSync(join(folder, side)).map((name) =>
    realpathSync(join(folder, side, name)),
  );
  const group = page.getByRole("group", { name: zone, exact: true });
  await group.locator("input[type=file]").first().setInputFiles(files);
}

async function openPage(browser: Browser, url: string, threads: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(`${url}#/score?references=own`);
  await page.getByLabel("Threads").selectOption(threads);
  await choose(page, "References", "reference");
  return page;
}

/** Runs in the page. The clock stops when the engine answers, before the results are drawn. */
function secondsToScores(button: HTMLElement): Promise<number> {
  const { postMessage } = Worker.prototype;
  const start = performance.now();
  return new Promise((resolve, reject) => {
    Worker.prototype.postMessage = function (this: Worker, request: unknown) {
      Worker.prototype.postMessage = postMessage;
      const pagesOwn = this.onmessage;
      this.onmessage = (event) => {
        if (event.data.answer?.files) resolve((performance.now() - start) / 1000);
        else if (event.data.type !== "progress") reject(new Error("The page gave no scores."));
        pagesOwn?.call(this, event);
      };
      this.postMessage(request);
    };
    button.click();
  });
}

/** Waits until the page has loaded and drawn all that the last step asked for. */
async function settle(page: Page): Promise<void> {
  await page.waitForTimeout(300);
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.waitForTimeout(200);
}

async function score(page: Page): Promise<number> {
  await choose(page, "Predictions", "prediction");
  await settle(page);
  const seconds = await page.getByRole("button", { name: /^Score$/ }).evaluate(secondsToScores);
  await settle(page);
  return seconds;
}

const server = await serve(site);
const browser = await chromium.launch(launchOptions);
try {
  const runs = [];
  for (const threads of threadCounts) {
    const page = await openPage(browser, server.url, threads);
    runs.push({ threads, page, seconds: [] as number[] });
  }
  for (let round = 0; round < Number(rounds); round++) {
    for (const { page, seconds } of runs) seconds.push(await score(page));
  }
  for (const { threads, page, seconds } of runs) {
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: "Cases CSV" }).click();
    await (await saved).saveAs(join(out, `${threads}.csv`));
    writeFileSync(join(out, `${threads}.json`), JSON.stringify(seconds));
  }
} finally {
  await browser.close();
  server.close();
}
