// A submission with its report, and the look-ups that the parts of the results share.

import type { Report, Score, TaskReport } from "#formats";
import type { Engine } from "../../../engine/engine";
import type { Job } from "../../../engine/protocol";
import type { Selection } from "../input/selection";
import type { Target } from "../target";

export const ALL = "all";

export interface Scored {
  engine: Engine;
  target: Target;
  selection: Selection;
  job: Job;
  /** `report` as the command line writes it. */
  json: string;
  report: Report;
}

export function findScore(task: TaskReport, metric: string, className = ALL): Score | undefined {
  return task.scores.find(
    (score) => score.subgroup === ALL && score.metric === metric && score.class === className,
  );
}
