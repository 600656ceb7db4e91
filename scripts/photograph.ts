// Takes the README's pictures of a built site. scripts/screenshots runs it.
//
//   node scripts/photograph.ts SITE OUT
import { join } from "node:path";
import { chromium, type Locator } from "@playwright/test";
import { launchOptions } from "../tests/e2e/browser.ts";
import { serve } from "./serve.ts";

const WIDTH = 1200;
const MARGIN = 16;

const [folder = "build/site", out = "docs/images"] = process.argv.slice(2);
const site = await serve(folder);
// Unhinted grey text looks the same on any screen, and makes smaller files.
const args = ["--font-render-hinting=none", "--disable-lcd-text"];
const browser = await chromium.launch({ ...launchOptions, args });
const page = await browser.newPage({ viewport: { width: WIDTH, height: 900 } });
page.setDefaultTimeout(120_000);

/** The full width of the page, from the top of one element to the bottom of another. */
async function photograph(name: string, first: Locator, last: Locator): Promise<void> {
  await last.waitFor();
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  await page.mouse.move(0, 0);
  const top = await first.evaluate((node) => node.getBoundingClientRect().top + scrollY);
  const bottom = await last.evaluate((node) => node.getBoundingClientRect().bottom + scrollY);
  const y = Math.max(0, top - MARGIN);
  const path = join(out, `${name}.png`);
  await page.screenshot({
    path,
    fullPage: true,
    clip: { x: 0, y, width: WIDTH, height: bottom + MARGIN - y },
  });
  console.log(`Wrote ${path}`);
}

try {
  await page.goto(`${site.url}#/score/touchstone-demo`);
  await page.getByRole("button", { name: "Synthetic uneven", exact: true }).click();
  await page.locator(".planes canvas").first().waitFor();
  const results = page.getByRole("region", { name: "Results", exact: true });
  await photograph("scoring", results, results.getByRole("figure").nth(1));
  const viewer = page.getByRole("region", { name: "Case viewer" });
  await photograph("viewer", viewer, viewer);

  await page.goto(`${site.url}#/benchmarks/ct-abdomen-demo`);
  await page.getByRole("img", { name: "Intervals by model" }).waitFor();
  await photograph("leaderboard", page.locator(".masthead"), page.locator(".flag-key"));
} finally {
  await browser.close();
  site.close();
}
