// Reading a benchmark's pages as a visitor does.
import type { Locator, Page } from "@playwright/test";
import { downloaded, settled } from "./fixtures.ts";

export async function visit(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await settled(page);
}

export function exhibit(page: Page, title: string | RegExp): Locator {
  return page.getByRole("figure", { name: title, exact: true });
}

/** The models of a table, from top to bottom. */
export function modelsIn(table: Locator): Locator {
  return table.getByRole("rowheader").getByRole("link");
}

export function rowOf(table: Locator, model: string): Locator {
  const link = table.page().getByRole("link", { name: model, exact: true });
  return table.getByRole("row").filter({ has: link });
}

export function sortBy(table: Locator, column: string): Promise<void> {
  return table.getByRole("columnheader").getByRole("button", { name: column }).click();
}

export function exported(figure: Locator, format: string): Promise<string> {
  return downloaded(figure.getByRole("button", { name: new RegExp(`as ${format}$`) }));
}

export function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole("navigation", { name: "Benchmark" }).getByRole("link", { name }).click();
}
