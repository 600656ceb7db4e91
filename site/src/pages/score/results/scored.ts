// A submission with its report.

import type { Report, TaskReport } from "#formats";
import type { Engine } from "../../../engine/engine";
import type { Job, TaskView } from "../../../engine/protocol";
import type { Selection } from "../input/selection";
import type { Target } from "../target";

export const ALL = "all";

export interface ScoredTask extends TaskReport {
  view: TaskView;
}

export interface Scored {
  engine: Engine;
  target: Target;
  selection: Selection;
  job: Job;
  /** `report` as the command line writes it. */
  json: string;
  report: Report;
  tasks: ScoredTask[];
}
