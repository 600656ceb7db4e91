// Gives two files to the built page of npm_project/ in Chromium, and prints what it shows.
import { chromium } from "@playwright/test";
import { serve } from "../../scripts/serve.ts";
import { launchOptions } from "../e2e/browser.ts";

const [folder = "", reference = "", prediction = ""] = process.argv.slice(2);
const site = await serve(folder);
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage();
  await page.goto(site.url);
  await page.setInputFiles("#reference", reference);
  await page.setInputFiles("#prediction", prediction);
  process.stdout.write((await page.locator("output:not(:empty)").textContent()) ?? "");
} finally {
  await browser.close();
  site.close();
}
