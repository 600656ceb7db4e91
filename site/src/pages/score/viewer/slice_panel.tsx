// One plane of a case, at its true aspect, with the slider that moves through it.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Grid, Overlay, Triple } from "../../../engine/protocol";
import { type Backdrop, paintSlice } from "./paint";
import { lengthMm, onScreen, type Plane, type ScreenAxis, withIndex } from "./planes";

interface SlicePanelProps {
  grid: Grid;
  plane: Plane;
  overlays: Overlay[];
  backdrop: Backdrop | undefined;
  zoom: number;
  cursor: Triple;
  onCursor: (voxel: Triple) => void;
}

const percent = (share: number) => `${100 * share}%`;

function OrientationLabels({ plane }: { plane: Plane }) {
  if (!plane.across.ends || !plane.down.ends) return null;
  const [left, right] = plane.across.ends;
  const [top, bottom] = plane.down.ends;
  return Object.entries({ left, right, top, bottom }).map(([side, letter]) => (
    <span key={side} class={`side ${side}`}>
      {letter}
    </span>
  ));
}

export function SlicePanel(props: SlicePanelProps) {
  const { grid, plane, overlays, backdrop, zoom, cursor, onCursor } = props;
  const { across, down, through } = plane;
  const canvas = useRef<HTMLCanvasElement>(null);
  const index = cursor[through];
  useLayoutEffect(() => {
    const image = paintSlice({ grid, plane, index }, overlays, backdrop);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [grid, plane, index, overlays, backdrop]);

  function point({ offsetX, offsetY }: PointerEvent) {
    const { clientWidth = 1, clientHeight = 1 } = canvas.current ?? {};
    const indexAt = (screenAxis: ScreenAxis, share: number) => {
      const count = grid.shape[screenAxis.axis];
      return onScreen(
        grid,
        screenAxis,
        Math.max(0, Math.min(count - 1, Math.floor(share * count))),
      );
    };
    const moved = withIndex(cursor, across.axis, indexAt(across, offsetX / clientWidth));
    onCursor(withIndex(moved, down.axis, indexAt(down, offsetY / clientHeight)));
  }

  const longest = Math.max(lengthMm(grid, across), lengthMm(grid, down));
  const size = (screenAxis: ScreenAxis) => percent((zoom * lengthMm(grid, screenAxis)) / longest);
  const at = (screenAxis: ScreenAxis) =>
    (onScreen(grid, screenAxis, cursor[screenAxis.axis]) + 0.5) / grid.shape[screenAxis.axis];
  // Zoomed in, the cursor is in the middle; otherwise the image is.
  const shift = (screenAxis: ScreenAxis) => percent(zoom > 1 ? -at(screenAxis) : -0.5);
  return (
    <div class="slice-panel">
      <div class="stage">
        <div
          class="slice"
          style={{
            width: size(across),
            height: size(down),
            translate: `${shift(across)} ${shift(down)}`,
          }}
        >
          <canvas
            ref={canvas}
            role="img"
            aria-label={grid.dimensions === 2 ? plane.name : `${plane.name} slice ${index + 1}`}
            width={grid.shape[across.axis]}
            height={grid.shape[down.axis]}
            onPointerDown={point}
          />
          <span class="cursor" style={{ left: percent(at(across)), top: percent(at(down)) }} />
        </div>
        <OrientationLabels plane={plane} />
      </div>
      {grid.dimensions === 3 && (
        <label>
          {plane.name}
          <input
            type="range"
            min={1}
            max={grid.shape[through]}
            value={index + 1}
            onInput={({ currentTarget }) =>
              onCursor(withIndex(cursor, through, currentTarget.valueAsNumber - 1))
            }
          />
          <span aria-hidden="true">
            {index + 1}/{grid.shape[through]}
          </span>
        </label>
      )}
    </div>
  );
}
