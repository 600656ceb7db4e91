import assert from "node:assert/strict";
import { test } from "node:test";
import { compareCommand } from "../../site/src/pages/score/command.ts";
import { withReading } from "../../site/src/pages/score/readings.ts";

test("a reading adds its flags and options, and the command repeats them", () => {
  const settings = [
    ["--kind", "segmentation"],
    ["threshold", "0.5"],
    ["--class", "liver=1"],
    ["--class", "kidney=2,3"],
    ["--metrics", "dice,iou"],
  ].map(([name = "", value = ""]) => ({ name, value }));
  const before = { reference: "r", prediction: "p", options: { surface: "voxel" } };
  const after = withReading(before, { reading: "they are masks", settings });
  assert.equal(
    compareCommand(after).split(" --json")[0],
    "voxtally compare r p --kind segmentation --metrics dice,iou --set surface=voxel " +
      "--set threshold=0.5 --class liver=1 --class kidney=2,3",
  );
  assert.deepEqual(before.options, { surface: "voxel" });
});
