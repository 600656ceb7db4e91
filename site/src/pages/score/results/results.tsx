// All that a report holds, one task at a time.
import { useState } from "preact/hooks";
import type { Report, TaskReport } from "../../../formats/report";
import { Select } from "../../../ui/controls";
import { Subject } from "../../../ui/exhibit";
import { formatCount, plural } from "../../../ui/format";
import type { Selection } from "../input/selection";
import { Cases } from "./cases";
import { Figures } from "./figures";
import { Paired } from "./paired";
import { Conventions, Downloads, Verification } from "./record";
import type { Scored } from "./scored";
import { Classes, Overview, Scores } from "./scores";
import { Standing } from "./standing";
import { Subgroups } from "./subgroups";

function subjectOf({ benchmark, split }: Report): string {
  if (!benchmark) return "Your own references";
  return `${benchmark.title}, split ${split?.id}${benchmark.synthetic ? ", synthetic data" : ""}`;
}

function TaskResults({ scored, task }: { scored: Scored; task: TaskReport }) {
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
  const { report, selection } = scored;
  const [chosen, setChosen] = useState("");
  const task = report.tasks.find(({ id }) => id === chosen) ?? report.tasks[0];
  if (!task) return null;
  const { draws } = report.bootstrap;
  return (
    <section class="results" aria-label="Results">
      <Subject.Provider value={`${selection.name}. ${subjectOf(report)}`}>
        <h2>Results for {selection.name}</h2>
        <p class="muted">
          {subjectOf(report)}.{" "}
          {draws > 0 && `Intervals are 95%, from ${formatCount(draws)} draws of whole patients.`}
        </p>
        <Downloads scored={scored} />
        {report.tasks.length > 1 && (
          <>
            <Overview report={report} />
            <Select label="Task" value={task.id} choices={report.tasks} onChange={setChosen} />
          </>
        )}
      </Subject.Provider>
      <Subject.Provider value={`${selection.name}. ${task.title}. ${subjectOf(report)}`}>
        <h2>{task.title}</h2>
        <p class="muted">
          {plural(task.cases, "case")} of {plural(task.patients, "patient")}
          {task.runs.length > 1 && `. Scores are the mean of ${task.runs.length} runs`}.
        </p>
        <TaskResults key={task.id} scored={scored} task={task} />
        <Paired scored={scored} task={task} earlier={earlier} />
        <Conventions task={task} />
        <Verification scored={scored} />
      </Subject.Provider>
    </section>
  );
}
