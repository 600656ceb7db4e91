// All that a report holds, one task at a time.
import { useState } from "preact/hooks";
import { Select } from "../../../ui/controls";
import { Subject } from "../../../ui/exhibit";
import { formatCount } from "../../../ui/format";
import type { Selection } from "../input/selection";
import { Cases } from "./cases";
import { Figures } from "./figures";
import { Paired } from "./paired";
import { Conventions, Downloads, Verification } from "./record";
import type { Scored, ScoredTask } from "./scored";
import { Classes, Headline, Overview, Scores } from "./scores";
import { Standing } from "./standing";
import { Subgroups } from "./subgroups";

function subjectOf({ report: { benchmark, split }, target }: Scored): string {
  if (!benchmark) return "Your own references";
  const title = target.leaderboard?.splits.find(({ id }) => id === split?.id)?.title ?? split?.id;
  return `${benchmark.title}. Split: ${title}${benchmark.synthetic ? ". Synthetic data" : ""}`;
}

function TaskResults({ scored, task }: { scored: Scored; task: ScoredTask }) {
  const [run, setRun] = useState(0);
  return (
    <>
      <Scores task={task} />
      <Standing scored={scored} task={task} />
      <Classes task={task} />
      <Subgroups task={task} />
      {task.runs.length > 1 && (
        <Select
          label="Figures and cases of the run"
          value={String(run)}
          choices={task.runs.map(({ name }, index) => ({ id: String(index), title: name }))}
          onChange={(id) => setRun(Number(id))}
        />
      )}
      <Figures task={task} run={run} />
      <Cases scored={scored} task={task} run={run} />
    </>
  );
}

export function Results({ scored, earlier }: { scored: Scored; earlier: Selection[] }) {
  const { report, tasks, selection } = scored;
  const [chosen, setChosen] = useState("");
  const task = tasks.find(({ id }) => id === chosen) ?? tasks[0];
  if (!task) return null;
  const { draws } = report.bootstrap;
  return (
    <section class="results" aria-label="Results">
      <Subject.Provider value={`${selection.name}. ${subjectOf(scored)}`}>
        <h2>Results for {selection.name}</h2>
        <p class="muted">
          {subjectOf(scored)}.{" "}
          {draws > 0 && `Intervals are 95%, from ${formatCount(draws)} draws of whole patients.`}
        </p>
        <Downloads scored={scored} />
        {tasks.length > 1 && (
          <>
            <Overview report={report} tasks={tasks} />
            <Select label="Task" value={task.id} choices={tasks} onChange={setChosen} />
          </>
        )}
      </Subject.Provider>
      <Subject.Provider value={`${selection.name}. ${task.title}. ${subjectOf(scored)}`}>
        <h2>{task.title}</h2>
        <Headline task={task} />
        <TaskResults key={task.id} scored={scored} task={task} />
        <Paired scored={scored} task={task} earlier={earlier} />
        <Conventions task={task} />
        <Verification scored={scored} />
      </Subject.Provider>
    </section>
  );
}
