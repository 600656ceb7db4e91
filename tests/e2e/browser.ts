import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of these programs on the PATH. */
export function installed(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The system's Chromium, or Playwright's own where there is none. */
export const launchOptions = { executablePath: installed("chromium", "google-chrome") };
