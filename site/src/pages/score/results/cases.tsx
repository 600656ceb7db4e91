// Each case's values, worst first, and the viewer that a case opens in.
import { useMemo, useRef, useState } from "preact/hooks";
import type { MetricInfo, TaskReport } from "#formats";
import { useAsync } from "../../../ui/async";
import { sortRows } from "../../../ui/columns";
import { Select } from "../../../ui/controls";
import { decimalsFor, formatNumber, withUnit } from "../../../ui/format";
import { type Column, Table } from "../../../ui/table";
import { CaseViewer, isDrawable } from "../viewer/case_viewer";
import { nameColumn } from "./columns";
import { ALL, type Scored } from "./scored";

interface CasesProps {
  scored: Scored;
  task: TaskReport;
  run: number;
}

/** A row is a case's position among the task's ids. */
function valueColumn(metric: MetricInfo, values: (number | null)[]): Column<number> {
  return {
    id: metric.id,
    title: withUnit(metric),
    numeric: true,
    descending: metric.better === "lower",
    value: (row) => values[row],
    text: (row) => formatNumber(values[row], decimalsFor(metric.unit)),
  };
}

function caseTable(task: TaskReport, run: number, className: string) {
  const lists = task.runs[run]?.case_values.filter((list) => list.class === className) ?? [];
  const columns = task.metrics.flatMap((metric) =>
    lists
      .filter((list) => list.metric === metric.id)
      .map(({ values }) => valueColumn(metric, values)),
  );
  const orders = columns.map(({ id, descending }) => (descending ? `-${id}` : id));
  // Later columns break ties, as among the cases that a classifier got wrong.
  const rows = orders.reduceRight<readonly number[]>(
    (sorted, order) => sortRows(sorted, columns, order),
    [...task.case_ids.keys()],
  );
  return { columns, worstFirst: orders[0], rows };
}

export function Cases({ scored, task, run }: CasesProps) {
  const classes = [ALL, ...task.classes].filter((name) =>
    task.runs[run]?.case_values.some((list) => list.class === name),
  );
  const [className, setClassName] = useState(classes[0] ?? ALL);
  const [opened, setOpened] = useState<string>();
  const viewer = useRef<HTMLDivElement>(null);
  const table = useMemo(() => caseTable(task, run, className), [task, run, className]);
  const caseId = opened ?? task.case_ids[table.rows[0] ?? 0] ?? "";

  const { engine, job } = scored;
  const view = useAsync(
    () => engine.ask("view", { view: { task: task.id, run, case: caseId } }, { job }),
    [scored, task, run, caseId],
  );
  // Kinds with nothing to draw, such as classification, answer with an empty view.
  const drawable = useRef(false);
  drawable.current ||=
    view.state === "failed" || (view.state === "ready" && isDrawable(view.value));

  const columns = useMemo((): Column<number>[] => {
    const idOf = (row: number) => task.case_ids[row] ?? "";
    const open = (row: number) => {
      setOpened(idOf(row));
      viewer.current?.focus();
    };
    const render = (row: number) => (
      <button type="button" class="link" aria-label={`View ${idOf(row)}`} onClick={() => open(row)}>
        {idOf(row)}
      </button>
    );
    return [
      { ...nameColumn("case", "Case", idOf), ...(drawable.current && { render }) },
      ...table.columns,
    ];
  }, [task, table, drawable.current]);

  const listed = table.columns.length > 0 || drawable.current;
  return (
    <div aria-busy={view.state === "loading"} hidden={!listed}>
      <h3>Cases</h3>
      {classes.length > 2 && (
        <Select
          label="Class"
          value={className}
          choices={classes.map((id) => ({ id, title: id === ALL ? "All classes" : id }))}
          onChange={setClassName}
        />
      )}
      <Table
        key={className}
        title={table.worstFirst ? "Cases, worst first" : "Cases"}
        columns={columns}
        rows={table.rows}
        sort={table.worstFirst}
        limit={10}
      />
      <div ref={viewer} class="viewer" tabIndex={-1}>
        {drawable.current && <CaseViewer {...{ scored, task, caseId, className, view }} />}
      </div>
    </div>
  );
}
