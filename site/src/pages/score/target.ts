// What predictions are scored against, and how the two become a job for the engine.

import type { Leaderboard } from "#formats";
import type { Job, MountedFile, ScoreRequest } from "../../engine/protocol";
import { argument, mounted, type Selection } from "./input/selection";

export interface Submission {
  name: string;
  load: () => Promise<Selection>;
}

export interface Target {
  /** Without the prediction. */
  request: ScoreRequest;
  files: () => Promise<MountedFile[]>;
  /** The shell command that checks a downloaded result, given the prediction's path. */
  command: (prediction: string) => string;
  samples?: Submission[];
  leaderboard?: Leaderboard;
  /** The published image of a case, to show beneath its masks. */
  scan?: (task: string, caseId: string) => Promise<MountedFile | undefined>;
}

/** What messages call the submission. */
const FOLDER = "predictions";

export async function jobFor(
  target: Target,
  selection: Selection,
  task: string | undefined,
): Promise<Job> {
  return {
    request: { ...target.request, task, prediction: argument(FOLDER, selection) },
    files: [...(await target.files()), ...mounted(FOLDER, selection)],
  };
}
