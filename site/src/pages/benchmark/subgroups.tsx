// Each model's scores by subgroup, and its worst subgroups.
import type { BoardStanding, GroupTest, TaskBoard, WorstGroup } from "#formats";
import { formatCount, formatP, withUnit } from "../../ui/format";
import { Notice } from "../../ui/page";
import type { Column } from "../../ui/table";
import { estimateColumn, modelColumn, numberColumn, pColumn, textColumn } from "./cells";
import { type MapColumn, ScoreMap } from "./score_map";
import { ALL, classChoices, classTitle, metricsWith, scoreOf } from "./scores";
import { QuerySelect, QueryTable } from "./selection";
import { labelOf, pick, type Row, type View, visibleRows } from "./view";

type Group = TaskBoard["subgroups"][number];

interface Props {
  view: View;
  task: TaskBoard;
}

export interface WorstRow extends Row<BoardStanding> {
  worst: WorstGroup;
}

export function groupTitle({ attribute, value }: Group): string {
  return `${attribute}: ${value}`;
}

export function worstColumns({ view, task }: Props): Column<WorstRow>[] {
  const groups = new Map(task.subgroups.map((group) => [group.id, group]));
  const title = ({ worst }: WorstRow) => {
    const group = groups.get(worst.subgroup);
    return group ? groupTitle(group) : worst.subgroup;
  };
  const score = ({ standing, worst }: WorstRow) => {
    const found = scoreOf(standing, task.metric, ALL, worst.subgroup);
    return found?.suppressed ? undefined : found;
  };
  const { decimals, measure } = view;
  const gap = (row: WorstRow) => score(row)?.gap;
  return [
    textColumn("subgroup", "Subgroup", title),
    estimateColumn({ id: "score", title: withUnit(measure), estimate: score, decimals }),
    estimateColumn({ id: "gap", title: "Gap to the rest", estimate: gap, decimals, signed: true }),
    pColumn((row) => row.worst.p_holm),
    numberColumn("patients", "Patients", (row) => score(row)?.patients, formatCount),
  ];
}

export const WORST_NOTE =
  "Among the groups large enough to judge. Some group is always the worst, so p is corrected for " +
  "all the groups that were searched.";

function WorstGroups({ view, task }: Props) {
  const rows = visibleRows(view, task.models).flatMap((row) =>
    row.standing.worst_groups.slice(0, 1).map((worst) => ({ ...row, worst })),
  );
  if (rows.length === 0) return null;
  return (
    <QueryTable
      name="sort"
      title="Each model's worst subgroup"
      rows={rows}
      limit={25}
      columns={[modelColumn(view), ...worstColumns({ view, task })]}
      note={WORST_NOTE}
    />
  );
}

function GroupTests({ view, task, attribute, name }: Props & { attribute: string; name: string }) {
  const test = task.group_tests.find((each) => each.attribute === attribute && each.class === name);
  if (!test) return null;
  const summary =
    `Kruskal–Wallis p over all models and groups: ${formatP(test.kruskal_wallis_p)}. ` +
    `${test.significant.length} of the ${formatCount(test.tests)} Mann–Whitney tests that followed ` +
    "are significant after Bonferroni's correction.";
  if (test.significant.length === 0) return <p class="note">{summary}</p>;
  return (
    <QueryTable<GroupTest["significant"][number]>
      name="sort-tests"
      title={`Groups that differ in ${view.measure.title}: ${attribute}`}
      rows={test.significant}
      limit={10}
      columns={[
        textColumn("model", "Model", (row) => labelOf(view, row.model)),
        textColumn("first", "Group", (row) => row.first),
        textColumn("second", "Other group", (row) => row.second),
        numberColumn("p_bonferroni", "Corrected p", (row) => row.p_bonferroni, formatP),
      ]}
      note={summary}
    />
  );
}

function groupColumn(group: Group, metric: string, name: string): MapColumn {
  const suppressed = { suppressed: true, value: null, low: null, high: null } as const;
  return {
    id: group.id,
    title: group.suppressed ? group.value : `${group.value}\nn = ${formatCount(group.patients)}`,
    tooSmall: group.too_small,
    score: (standing) =>
      group.suppressed
        ? { ...suppressed, subgroup: group.id, class: name, metric }
        : scoreOf(standing, metric, name, group.id),
  };
}

export function SubgroupsTab({ view, task }: Props) {
  const attributes = [...Map.groupBy(task.subgroups, (group) => group.attribute)].map(
    ([id, groups]) => ({ id, title: id, groups }),
  );
  const attribute = pick(attributes, view.query.by);
  if (!attribute) return <Notice>This task defines no subgroups on this split.</Notice>;
  const ids = attribute.groups.map((group) => group.id);
  const metrics = metricsWith(task, (score) => ids.includes(score.subgroup));
  const metric = pick(metrics, view.query.metric) ?? task.metrics[0];
  if (!metric) return null;
  const classes = classChoices(task, metric.id, ids);
  const chosen = pick(classes, view.query.class) ?? { id: ALL, title: classTitle(ALL) };
  const subject = chosen.id === ALL ? withUnit(metric) : `${chosen.title}: ${withUnit(metric)}`;
  return (
    <>
      <div class="controls">
        <QuerySelect label="Subgroups by" name="by" chosen={attribute} choices={attributes} />
        <QuerySelect label="Metric" name="metric" chosen={metric} choices={metrics} />
        <QuerySelect label="Class" name="class" chosen={chosen} choices={classes} />
      </div>
      <ScoreMap
        view={view}
        title={`${subject} by model and ${attribute.title}`}
        metric={metric}
        rows={visibleRows(view, task.models)}
        columns={attribute.groups.map((group) => groupColumn(group, metric.id, chosen.id))}
      />
      <WorstGroups view={view} task={task} />
      <GroupTests view={view} task={task} attribute={attribute.id} name={chosen.id} />
    </>
  );
}
