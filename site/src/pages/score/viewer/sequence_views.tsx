// The cases of video tasks: phases along time, and a frame beside its reference.
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CaseView, Picture } from "../../../engine/protocol";
import { type Draw, Figure, SERIES } from "../../../plots/figure";

export function Ribbons({ view, classes }: { view: CaseView; classes: string[] }) {
  const colour = (name: string) => SERIES[classes.indexOf(name) % SERIES.length] ?? "var(--muted)";
  const stretches = [
    ...view.reference_ribbon.map((stretch) => ({ ...stretch, side: "Reference" })),
    ...view.prediction_ribbon.map((stretch) => ({ ...stretch, side: "Prediction" })),
  ];
  const draw: Draw = (Plot) => ({
    height: 150,
    marginLeft: 80,
    marginBottom: 40,
    x: { label: "Frame" },
    y: { label: null, domain: ["Reference", "Prediction"], tickSize: 0, padding: 0.15 },
    color: { type: "identity" },
    marks: [
      Plot.barX(stretches, {
        x1: "begin",
        x2: "end",
        y: "side",
        fill: (stretch) => colour(stretch.class),
        title: "class",
      }),
    ],
  });
  const legend = classes.map((label) => ({ label, colour: colour(label) }));
  return <Figure title="Phases over time" draw={draw} legend={legend} />;
}

function Frame({ picture, title }: { picture: Picture; title: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, rgba } = picture;
  useLayoutEffect(() => {
    const image = new ImageData(new Uint8ClampedArray(rgba), width, height);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [width, height, rgba]);
  return (
    <figure>
      <canvas ref={canvas} role="img" aria-label={title} width={width} height={height} />
      <figcaption>{title}</figcaption>
    </figure>
  );
}

export function SideBySide({ view }: { view: CaseView }) {
  return (
    <div class="side-by-side">
      {view.reference_picture && <Frame picture={view.reference_picture} title="Reference" />}
      {view.prediction_picture && <Frame picture={view.prediction_picture} title="Prediction" />}
    </div>
  );
}
