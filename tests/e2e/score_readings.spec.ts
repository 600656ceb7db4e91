// Files with several plausible readings: the page offers each, and rescoring needs no new drop.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, test } from "./fixtures.ts";
import {
  button,
  commandLine,
  dropBoth,
  expectSameBytes,
  finished,
  openScorer,
  results,
  scratch,
} from "./scoring.ts";

function findings(name: string, values: number[]): string {
  const path = join(scratch("tables"), name);
  writeFileSync(path, `case_id,edema\n${values.map((value, at) => `c${at},${value}\n`).join("")}`);
  return path;
}

test("each reading of a refusal is a button, which scores as its option does", async ({ page }) => {
  const reference = findings("reference.csv", [1, 0, -1, 1, 0, -1, 0, 1]);
  const prediction = findings("prediction.csv", [0.9, 0.2, 0.1, 0.6, 0.4, 0.7, 0.3, 0.8]);
  await openScorer(page);
  await dropBoth(page, reference, prediction);
  await expect(page.getByRole("button", { name: /^Score with:/ })).toHaveCount(3);
  await expectAccessible(page);
  for (const [reading, value] of [
    ["-1 is positive", "ones"],
    ["-1 is not scored", "ignore"],
  ]) {
    await button(page, `Score with: ${reading}`).click();
    await finished(page);
    const option = `uncertain_labels=${value}`;
    await expectSameBytes(page, commandLine("compare", reference, prediction, "--set", option));
    await expect(results(page)).toContainText(`--set ${option}`);
    await button(page, "Choose again").click();
    await expect(results(page)).toBeHidden();
  }
});
