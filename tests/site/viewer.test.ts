import assert from "node:assert/strict";
import { test } from "node:test";
import type { Grid, Overlay } from "../../site/src/engine/protocol.ts";
import { paintSlice } from "../../site/src/pages/score/viewer/paint.ts";
import { lengthMm, planesOf } from "../../site/src/pages/score/viewer/planes.ts";

/** A grid of 3 × 2 × 2 voxels, whose axes run along these vectors of RAS+ millimetres. */
function gridOf(...axes: number[][]): Grid {
  const row = (world: number) => [...axes.map((axis) => axis[world]), 0];
  const spacing_mm = axes.map((axis) => Math.hypot(...axis));
  return { shape: [3, 2, 2], dimensions: 3, spacing_mm, affine: [0, 1, 2].map(row) } as Grid;
}

/** Each plane's name, then its axes across and down, with "-" where the index falls. */
function layout(grid: Grid): string[] {
  return planesOf(grid).map(({ name, across, down }) =>
    [name, ...[across, down].map(({ axis, reversed }) => `${reversed ? "-" : "+"}${axis}`)].join(
      " ",
    ),
  );
}

const RAS = gridOf([1, 0, 0], [0, 1, 0], [0, 0, 5]);
const LPS = gridOf([-1, 0, 0], [0, -1, 0], [0, 0, 5]);

test("the patient's right is on the left, and the front and the head are at the top", () => {
  assert.deepEqual(layout(RAS), ["Axial -0 -1", "Coronal -0 -2", "Sagittal -1 -2"]);
  assert.deepEqual(layout(LPS), ["Axial +0 +1", "Coronal +0 -2", "Sagittal +1 -2"]);
  const [axial, coronal] = planesOf(RAS);
  assert.deepEqual(
    [axial?.across.ends, axial?.down.ends, coronal?.down.ends],
    [
      ["R", "L"],
      ["A", "P"],
      ["S", "I"],
    ],
  );
  assert.equal(coronal && lengthMm(RAS, coronal.down), 10);
});

test("a tilted sagittal series is laid out by direction, not by spacing", () => {
  // Backwards, downwards, and in thick slices to the left.
  const sagittal = gridOf([0.3, -1, 0], [0, 0, -1], [-6, -1.8, 0]);
  assert.deepEqual(layout(sagittal), ["Axial +2 +0", "Coronal +2 +1", "Sagittal +0 +1"]);
});

test("a volume without an orientation claims none", () => {
  const grid = { ...RAS, affine: null };
  assert.deepEqual(layout(grid), ["Axis 3 +0 +1", "Axis 2 +0 +2", "Axis 1 +1 +2"]);
  assert.equal(planesOf(grid)[0]?.across.ends, undefined);
});

test("an image has one plane, with its first row at the top", () => {
  assert.deepEqual(layout({ ...RAS, shape: [3, 2, 1], dimensions: 2 }), ["Image +0 +1"]);
});

// Node lacks this class.
class ImageData {
  width: number;
  height: number;
  data: Uint8ClampedArray;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.data = new Uint8ClampedArray(4 * width * height);
  }
}
Object.assign(globalThis, { ImageData });

/** The slice's rows, with H for a hit and M for a miss. */
function drawn(grid: Grid, planeIndex: number, index: number): string[] {
  // Hits at (0, 0, 0) and (1, 0, 0), and a miss at (2, 1, 1).
  const runs = {
    hit: Uint32Array.of(0, 0, 2),
    missed: Uint32Array.of(3, 2, 3),
    false_positive: Uint32Array.of(),
  };
  const plane = planesOf(grid)[planeIndex];
  assert(plane);
  const { data, width } = paintSlice({ grid, plane, index }, [runs as Overlay]);
  const byGreen: Record<number, string> = { 0: ".", 114: "H", 94: "M" };
  const pixels = [...data].filter((_, at) => at % 4 === 1).map((green) => byGreen[green]);
  return pixels.join("").match(new RegExp(`.{${width}}`, "g")) ?? [];
}

test("each voxel is painted where it lies", () => {
  assert.deepEqual(drawn(LPS, 0, 0), ["HH.", "..."]);
  assert.deepEqual(drawn(RAS, 0, 0), ["...", ".HH"]);
  assert.deepEqual(drawn(LPS, 0, 1), ["...", "..M"]);
  assert.deepEqual(drawn(LPS, 1, 0), ["...", "HH."]);
  assert.deepEqual(drawn(LPS, 2, 1), ["..", "H."]);
  assert.deepEqual(drawn(LPS, 2, 2), [".M", ".."]);
});
