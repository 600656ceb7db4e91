// How much a visitor downloads, and from where.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { visit } from "./board_page.ts";
import { expect, SITE, test } from "./fixtures.ts";

const gzipped = (path: string) => gzipSync(readFileSync(join(SITE, path))).length;

test.use({ serviceWorkers: "block" });

test("the first load is under 150 kB, and plots and the engine wait", async ({ page, site }) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const paths = (pattern: RegExp) =>
    requested.map((url) => url.slice(site.url.length)).filter((path) => pattern.test(path));

  await visit(page, "./");
  const code = paths(/\.(js|css)$/);
  expect(code.length).toBeGreaterThanOrEqual(2);
  expect(code.reduce((sum, path) => sum + gzipped(path), 0)).toBeLessThanOrEqual(150_000);
  expect(paths(/library/)).toEqual([]);

  await visit(page, "#/benchmarks/touchstone-demo");
  await expect(page.getByRole("img", { name: "Intervals by model" })).toBeVisible();
  expect(paths(/library/)).toHaveLength(1);
  expect(paths(/\.wasm$/)).toEqual([]);
  expect(requested.filter((url) => !url.startsWith(site.url))).toEqual([]);
});

test("each WebAssembly module is under 1.5 MB", () => {
  const modules = globSync("**/*.wasm", { cwd: SITE });
  expect(modules.length).toBeGreaterThan(0);
  for (const module of modules) expect(gzipped(module), module).toBeLessThanOrEqual(1_500_000);
});

test("the Content-Security-Policy names no other origin", async ({ page }) => {
  await visit(page, "./");
  const policy = await page
    .locator("meta[http-equiv=Content-Security-Policy]")
    .getAttribute("content");
  const directives = (policy ?? "").split(";").map((directive) => directive.trim().split(/\s+/));
  expect(directives).toContainEqual(["default-src", "'self'"]);
  const local = ["'self'", "'none'", "'wasm-unsafe-eval'", "blob:", "data:"];
  expect(
    directives.flatMap(([, ...sources]) => sources).filter((source) => !local.includes(source)),
  ).toEqual([]);
});
