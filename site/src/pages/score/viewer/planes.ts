// How a grid's voxels lie on the screen, in the radiological convention.
import type { Grid, Triple } from "../../../engine/protocol";

export type AxisIndex = 0 | 1 | 2;

export interface ScreenAxis {
  /** The voxel axis that runs this way. */
  axis: AxisIndex;
  /** Its index falls from left to right, or from top to bottom. */
  reversed: boolean;
  /** The sides of the body at its start and its end, where the file says. */
  ends?: [string, string];
}

export interface Plane {
  name: string;
  across: ScreenAxis;
  down: ScreenAxis;
  through: AxisIndex;
}

type Order = [AxisIndex, AxisIndex, AxisIndex];

// biome-ignore format: one line shows that these are all six
const ORDERS: Order[] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/** The voxel axes that run nearest to right–left, front–back and head–foot. */
function bodyAxes({ affine, spacing_mm, dimensions }: Grid): [ScreenAxis, ScreenAxis, ScreenAxis] {
  const cosine = (world: number, axis: AxisIndex) =>
    (affine?.[world]?.[axis] ?? -Number(world === axis)) / spacing_mm[axis];
  const fit = (order: Order) =>
    order.reduce<number>((sum, axis, world) => sum + Math.abs(cosine(world, axis)), 0);
  const order = ORDERS.reduce((best, next) => (fit(next) > fit(best) ? next : best));
  const screenAxis = (world: AxisIndex, ends: [string, string]): ScreenAxis => ({
    axis: order[world],
    // An image is shown as stored, with its first row at the top.
    reversed: dimensions === 3 && cosine(world, order[world]) > 0,
    ends: affine && dimensions === 3 ? ends : undefined,
  });
  return [screenAxis(0, ["R", "L"]), screenAxis(1, ["A", "P"]), screenAxis(2, ["S", "I"])];
}

/** Three planes for a volume, and one for an image. */
export function planesOf(grid: Grid): Plane[] {
  const [x, y, z] = bodyAxes(grid);
  const planes = [
    { name: "Axial", across: x, down: y, through: z.axis },
    { name: "Coronal", across: x, down: z, through: y.axis },
    { name: "Sagittal", across: y, down: z, through: x.axis },
  ];
  if (grid.dimensions === 2) {
    return planes
      .filter(({ through }) => through === 2)
      .map((plane) => ({ ...plane, name: "Image" }));
  }
  if (grid.affine) return planes;
  return planes.map((plane) => ({ ...plane, name: `Axis ${plane.through + 1}` }));
}

/** From a voxel index to a pixel along a screen axis, and back. */
export function onScreen(grid: Grid, { axis, reversed }: ScreenAxis, index: number): number {
  return reversed ? grid.shape[axis] - 1 - index : index;
}

export function lengthMm(grid: Grid, { axis }: ScreenAxis): number {
  return grid.shape[axis] * grid.spacing_mm[axis];
}

export function withIndex(voxel: Triple, axis: AxisIndex, index: number): Triple {
  return voxel.with(axis, index) as Triple;
}
