// Scores a folder in the built site several times, and writes the seconds that each time took.
//
//   node chromium.ts SITE FOLDER THREADS REPEATS SECONDS.json CASES.csv
import { readdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../../tests/e2e/browser.ts";
import { serve } from "../serve.ts";

const [site = "", folder = "", threads = "", repeats = "", secondsFile = "", casesFile = ""] =
  process.argv.slice(2);

async function choose(page: Page, zone: string, side: string): Promise<void> {
  const files = readdirSync(join(folder, side)).map((name) =>
    realpathSync(join(folder, side, name)),
  );
  const group = page.getByRole("group", { name: zone, exact: true });
  await group.locator("input[type=file]").first().setInputFiles(files);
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

const server = await serve(site);
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage();
  await page.goto(`${server.url}#/score?references=own`);
  await page.getByLabel("Threads").selectOption(threads);
  await choose(page, "References", "reference");
  await choose(page, "Predictions", "prediction");
  const seconds = [];
  for (let repeat = 0; repeat < Number(repeats); repeat++) {
    // The viewer loads a case in the same engine after each result.
    await page.waitForTimeout(500);
    await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    seconds.push(await page.getByRole("button", { name: /^Score$/ }).evaluate(secondsToScores));
  }
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Cases CSV" }).click();
  await (await saved).saveAs(casesFile);
  writeFileSync(secondsFile, JSON.stringify(seconds));
} finally {
  await browser.close();
  server.close();
}
