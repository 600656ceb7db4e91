// One case as the core scored it: masks over their scan, phase ribbons, or two frames.
import { useState } from "preact/hooks";
import type { TaskReport } from "#formats";
import type { CaseView, Scan } from "../../../engine/protocol";
import { type Async, Await, useAsync } from "../../../ui/async";
import { Notice } from "../../../ui/page";
import { DropZone } from "../input/drop_zone";
import type { Selection } from "../input/selection";
import type { Scored } from "../results/scored";
import { MaskView } from "./mask_view";
import { scanAmong } from "./scans";
import { Ribbons, SideBySide } from "./sequence_views";

function hasMasks({ grid, reference_picture }: CaseView): boolean {
  return !reference_picture && grid.shape.some((length) => length > 1);
}

export function isDrawable(view: CaseView): boolean {
  return hasMasks(view) || view.reference_ribbon.length > 0 || Boolean(view.reference_picture);
}

interface CaseViewerProps {
  scored: Scored;
  task: TaskReport;
  caseId: string;
  className: string;
  view: Async<CaseView>;
}

interface OwnScans {
  selection: Selection;
  droppedOn: string;
}

async function loadScan(props: CaseViewerProps, own?: OwnScans): Promise<Scan | undefined> {
  const { scored, task, caseId } = props;
  const file = own
    ? scanAmong(own.selection.files, caseId, own.droppedOn)
    : await scored.target.scan?.(task.id, caseId);
  if (!file) return undefined;
  const files = own?.selection.files ?? [file];
  return scored.engine.ask("scan", { path: file.path }, { files });
}

export function CaseViewer(props: CaseViewerProps) {
  const { scored, task, caseId, className, view } = props;
  const [own, setOwn] = useState<OwnScans>();
  const loading = useAsync(() => loadScan(props, own), [scored, task, caseId, own]);
  const scan = loading.state === "ready" ? loading.value : undefined;
  const masks = (shown: CaseView) => (
    <>
      <MaskView key={`${caseId} ${className}`} view={shown} className={className} scan={scan} />
      {loading.state === "failed" && <Notice tone="warning">No scan: {loading.message}</Notice>}
      {loading.state === "ready" && own && !scan && <Notice>No scan is named for {caseId}.</Notice>}
      <DropZone
        title="Scans (optional)"
        compact
        selection={own?.selection}
        onChange={(selection) => setOwn(selection && { selection, droppedOn: caseId })}
      >
        Drop the images, named by case, to see them beneath the masks.
      </DropZone>
    </>
  );
  return (
    <section aria-label="Case viewer" aria-busy={loading.state === "loading"}>
      <h3>Case {caseId}</h3>
      <Await value={view}>
        {(shown) => (
          <>
            {hasMasks(shown) && masks(shown)}
            {shown.reference_ribbon.length > 0 && <Ribbons view={shown} classes={task.classes} />}
            {shown.reference_picture && <SideBySide view={shown} />}
          </>
        )}
      </Await>
    </section>
  );
}
