// What the browser tests share. Each gets build/site from a plain server, under a sub-path.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { type Site, serve } from "../../scripts/serve.ts";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");
export const SITE = resolve(ROOT, "build/site");
export const VOXTALLY = resolve(ROOT, "build/native/bin/voxtally");
export const SUB_PATH = "/some/sub-path/";

export const test = base.extend<object, { site: Site }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here
    async ({}, use) => {
      const site = await serve(SITE, 0, SUB_PATH);
      await use(site);
      site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site.url),
  // Any uncaught error, or anything that the Content-Security-Policy refuses, fails the test.
  page: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) errors.push(message.text());
    });
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Waits until the page has its data and its plots. */
export async function settled(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0);
}

export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"], preload: false })
    .setLegacyMode()
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
  expect(serious, page.url()).toEqual([]);
}

/** Presses a button and returns the text of the file that it saves. */
export async function downloaded(button: Locator): Promise<string> {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return readFile(await download.path(), "utf8");
}
