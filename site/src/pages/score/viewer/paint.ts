// One slice as pixels: the scan in grey, and over it the voxels that the core scored.
import type { Grid, Overlay, Runs, Scan, Triple } from "../../../engine/protocol";
import { onScreen, type Plane } from "./planes";

/** From Okabe and Ito's palette. They differ in lightness too. Later ones cover earlier ones. */
export const OUTCOMES = [
  { part: "hit", label: "True positive", rgb: [0, 114, 178], opacity: 0.6 },
  { part: "missed", label: "Missed", rgb: [213, 94, 0], opacity: 0.9 },
  { part: "false_positive", label: "False positive", rgb: [240, 228, 66], opacity: 0.9 },
] as const;

export interface Backdrop {
  scan: Scan;
  /** The values that are black and white. */
  window: [number, number];
}

export interface Slice {
  grid: Grid;
  plane: Plane;
  index: number;
}

function matrixOf(affine: NonNullable<Grid["affine"]>): DOMMatrix {
  const column = (axis: number) => [...affine.map((row) => row[axis] ?? 0), Number(axis === 3)];
  return new DOMMatrix([0, 1, 2, 3].flatMap(column));
}

/** From the mask's voxels to the scan's, which may be stored in another order or resolution. */
function toScan(mask: Grid, scan: Grid): DOMMatrix {
  if (!mask.affine || !scan.affine) return new DOMMatrix();
  return matrixOf(scan.affine).inverse().multiply(matrixOf(mask.affine));
}

function paintScan(image: ImageData, { grid, plane, index }: Slice, { scan, window }: Backdrop) {
  const m = toScan(grid, scan.grid);
  const [columns, rows, slices] = scan.grid.shape;
  const [black, white] = window;
  const voxel: Triple = [index, index, index];
  for (let y = 0, pixel = 0; y < image.height; y++) {
    voxel[plane.down.axis] = onScreen(grid, plane.down, y);
    for (let x = 0; x < image.width; x++, pixel += 4) {
      voxel[plane.across.axis] = onScreen(grid, plane.across, x);
      const [a, b, c] = voxel;
      const i = Math.round(m.m11 * a + m.m21 * b + m.m31 * c + m.m41);
      const j = Math.round(m.m12 * a + m.m22 * b + m.m32 * c + m.m42);
      const k = Math.round(m.m13 * a + m.m23 * b + m.m33 * c + m.m43);
      if (i < 0 || j < 0 || k < 0 || i >= columns || j >= rows || k >= slices) continue;
      const value = scan.values[i + columns * (j + rows * k)] ?? black;
      image.data.fill((255 * (value - black)) / (white - black), pixel, pixel + 3);
    }
  }
}

/** Calls `visit` with the pixel of each voxel of `runs` that lies in the slice. */
function forEachPixel({ grid, plane, index }: Slice, runs: Runs, visit: (pixel: number) => void) {
  const { across, down, through } = plane;
  const voxel: Triple = [0, 0, 0];
  for (let run = 0; run < runs.length; run += 3) {
    const row = runs[run] ?? 0;
    voxel[1] = row % grid.shape[1];
    voxel[2] = Math.floor(row / grid.shape[1]);
    if (through !== 0 && voxel[through] !== index) continue;
    const begin = Math.max(runs[run + 1] ?? 0, through === 0 ? index : 0);
    const end = Math.min(runs[run + 2] ?? 0, through === 0 ? index + 1 : grid.shape[0]);
    for (voxel[0] = begin; voxel[0] < end; voxel[0]++) {
      const y = onScreen(grid, down, voxel[down.axis]);
      visit(y * grid.shape[across.axis] + onScreen(grid, across, voxel[across.axis]));
    }
  }
}

export function paintSlice(slice: Slice, overlays: Overlay[], backdrop?: Backdrop): ImageData {
  const { grid, plane } = slice;
  const image = new ImageData(grid.shape[plane.across.axis], grid.shape[plane.down.axis]);
  const { data } = image;
  for (let alpha = 3; alpha < data.length; alpha += 4) data[alpha] = 255;
  if (backdrop) paintScan(image, slice, backdrop);
  for (const { part, rgb, opacity } of OUTCOMES) {
    const cover = backdrop ? opacity : 1;
    const tint = (pixel: number) => {
      for (const [channel, value] of rgb.entries()) {
        const at = pixel * 4 + channel;
        data[at] = cover * value + (1 - cover) * (data[at] ?? 0);
      }
    };
    for (const overlay of overlays) forEachPixel(slice, overlay[part], tint);
  }
  return image;
}
