// For whom the model does worse.
import type { Subgroup } from "#formats";
import type { GroupView } from "../../../engine/protocol";
import { decimalsFor, formatNumber, formatP, formatSigned, withUnit } from "../../../ui/format";
import { Badge } from "../../../ui/page";
import { type Column, Table } from "../../../ui/table";
import { countColumn, estimateColumn, nameColumn, pColumn } from "./columns";
import type { ScoredTask } from "./scored";

function groupName({ attribute, value }: Subgroup): string {
  return `${attribute}: ${value}`;
}

function WorstGroup({ task, decimals }: { task: ScoredTask; decimals: number }) {
  const [worst] = task.worst_groups;
  const group = task.subgroups.find(({ id }) => id === worst?.subgroup);
  if (!worst || !group) return null;
  return (
    <p>
      The worst group is <b>{groupName(group)}</b>, at {formatNumber(worst.value, decimals)}:{" "}
      {formatSigned(worst.gap, decimals)} against the rest
      {worst.p_holm !== null &&
        ` (p ${formatP(worst.p_holm).replace(/^\d/, "= $&")}, corrected for a search of ${worst.searched} groups)`}
      .
    </p>
  );
}

export function Subgroups({ task }: { task: ScoredTask }) {
  const [metric] = task.metrics;
  const rows = task.view.groups;
  if (!metric || rows.length === 0) return null;
  const decimals = () => decimalsFor(metric.unit);
  const titleOf = (id: string) => task.metrics.find((any) => any.id === id)?.title ?? id;
  const mixed = rows.some((row) => row.score.metric !== metric.id);
  const ownMetric: Column<GroupView> = {
    id: "metric",
    title: "Metric",
    value: (row) => titleOf(row.score.metric),
  };
  const columns: Column<GroupView>[] = [
    {
      ...nameColumn("group", "Group", (row) => groupName(row.group)),
      render: ({ group }) => (
        <>
          {groupName(group)} {group.too_small && <Badge>too small to judge</Badge>}
        </>
      ),
    },
    ...(mixed ? [ownMetric] : []),
    estimateColumn({ id: "score", title: "Score", estimate: (row) => row.score, decimals }),
    estimateColumn({
      id: "gap",
      title: "Gap to the rest",
      estimate: (row) => row.score.gap,
      decimals,
      signed: true,
    }),
    pColumn((row) => row.score.gap?.p_holm),
    countColumn("patients", "Patients", (row) => row.group.patients),
  ];
  return (
    <>
      <h3>Subgroups</h3>
      <WorstGroup task={task} decimals={decimals()} />
      <Table
        title="Scores by subgroup"
        columns={columns}
        rows={rows}
        limit={25}
        note={!mixed && `The score is ${withUnit(metric)}.`}
      />
    </>
  );
}
