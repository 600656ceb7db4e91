// From chosen files to their results: match the cases, score them, and show what came of it.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Problem, Reading, Report } from "#formats";
import { type CallOptions, type Engine, errorsAmong } from "../../engine/engine";
import type { Inspection, Job, TaskView } from "../../engine/protocol";
import { Await, useAsync } from "../../ui/async";
import { Select } from "../../ui/controls";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/page";
import { formatBytes, type Selection } from "./input/selection";
import { Matches } from "./matches";
import { Problems } from "./problems";
import { Results } from "./results/results";
import type { Scored } from "./results/scored";
import { jobFor, type Target } from "./target";
import { formatDuration, ProgressBar, useWork, type Work } from "./use_work";

interface Outcome {
  problems: Problem[];
  scored?: Scored;
}

interface RunProps {
  engine: Engine;
  target: Target;
  selection: Selection | undefined;
  /** Score files that match without waiting for a click. */
  startsItself?: boolean;
  onInspected?: (inspection: Inspection) => void;
  onChoose?: (reading: Reading) => void;
}

/** Files that name no task are taken for the one that their folder names, or that alone fits. */
async function inspect(engine: Engine, target: Target, selection: Selection, chosenTask: string) {
  const look = async (task?: string) => {
    const job = await jobFor(target, selection, task);
    return { job, ...(await engine.call("inspect", {}, { job })) };
  };
  const plain = await look();
  const { candidates = [] } = plain;
  const task =
    [chosenTask, ...selection.roots].find((name) => candidates.includes(name)) ??
    (candidates.length === 1 ? candidates[0] : undefined);
  return { ...(task ? await look(task) : plain), candidates };
}

function statusOf(work: Work<Outcome>, threads: number): string {
  if (work.state === "cancelled") return "Cancelled.";
  if (work.state !== "done" || !work.result.scored || !work.progress) return "";
  const { total, memoryBytes } = work.progress;
  return `Scored ${plural(total, "case")} in ${formatDuration(work.elapsedMs)} on ${plural(threads, "thread")}, with ${formatBytes(memoryBytes)} of memory.`;
}

interface ScoringProps extends RunProps {
  selection: Selection;
  earlier: Selection[];
  onScored: () => void;
}

function Scoring(props: ScoringProps) {
  const { engine, target, selection, startsItself, onInspected, earlier, onScored } = props;
  const [chosenTask, setChosenTask] = useState("");
  const inputs = [engine, target, selection, chosenTask];
  const inspection = useAsync(() => inspect(engine, target, selection, chosenTask), inputs);
  const found = inspection.state === "ready" ? inspection.value : undefined;
  const { work, start, cancel } = useWork<Outcome>(inputs);

  async function score(job: Job, options: CallOptions): Promise<Outcome> {
    const { files, views = [], problems } = await engine.call("evaluate", {}, { job, ...options });
    if (!files || errorsAmong(problems).length > 0) return { problems };
    onScored();
    const { json } = files;
    const report: Report = JSON.parse(json);
    const tasks = report.tasks.map((task, index) => ({ ...task, view: views[index] as TaskView }));
    return { problems, scored: { engine, target, selection, job, json, report, tasks } };
  }

  useEffect(() => {
    if (!found) return;
    onInspected?.(found);
    const clean = errorsAmong(found.problems).length === 0;
    if (startsItself && clean) start((options) => score(found.job, options));
  }, [found]);

  const running = work.state === "running";
  const press = () => {
    if (running) cancel();
    else if (found && work.state !== "starting") start((options) => score(found.job, options));
  };
  const outcome = work.state === "done" ? work.result : undefined;
  const controls = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (outcome) controls.current?.scrollIntoView();
  }, [outcome]);
  return (
    <Await value={inspection}>
      {({ job, tasks = [], candidates, problems }) => (
        <>
          {candidates.length > 1 && (
            <Select
              label="These files fit several tasks. Which is theirs?"
              value={job.request.task ?? ""}
              choices={[
                { id: "", title: "Choose one" },
                ...candidates.map((id) => ({ id, title: id })),
              ]}
              onChange={setChosenTask}
            />
          )}
          {tasks.length > 0 && <Matches tasks={tasks} />}
          <div ref={controls} class="controls run">
            <button
              type="button"
              class={running || outcome ? undefined : "primary"}
              disabled={tasks.length === 0}
              onClick={press}
            >
              {running ? "Cancel" : "Score"}
            </button>
            <p class="note" role="status">
              {statusOf(work, engine.threads)}
            </p>
            <ProgressBar work={work} />
          </div>
          {work.state === "failed" && <Notice tone="error">{work.message}</Notice>}
          <Problems problems={outcome?.problems ?? problems} onChoose={props.onChoose} />
          {outcome?.scored && <Results scored={outcome.scored} earlier={earlier} />}
        </>
      )}
    </Await>
  );
}

export function Run(props: RunProps) {
  const { selection } = props;
  const [history, setHistory] = useState<Selection[]>([]);
  if (!selection) return null;
  return (
    <Scoring
      key={selection}
      {...props}
      selection={selection}
      earlier={history.filter((any) => any !== selection)}
      onScored={() =>
        setHistory((before) => [...before.filter(({ name }) => name !== selection.name), selection])
      }
    />
  );
}
