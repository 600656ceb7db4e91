// A table that sorts by any column and exports all its rows in the order shown.
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Column, cellText, csvRows, sortRows, textTable } from "./columns";
import { Exhibit, type Export, Scroller } from "./exhibit";
import { toCsv, toLatex, toMarkdown } from "./export";
import { formatCount } from "./format";

export type { Column };

export interface TableProps<Row> {
  title: string;
  note?: ComponentChildren;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** A column's id, after a "-" for high to low. Without `onSort`, only the first order. */
  sort?: string;
  onSort?: (sort: string) => void;
  /** How many rows show until the reader asks for all. */
  limit?: number;
  rowClass?: (row: Row) => string | undefined;
}

function cellClass<Row>(column: Column<Row>): string | undefined {
  return [column.numeric && "numeric", column.class].filter(Boolean).join(" ") || undefined;
}

interface HeaderProps<Row> {
  column: Column<Row>;
  sort: string | undefined;
  onSort: (sort: string) => void;
}

function Header<Row>({ column, sort, onSort }: HeaderProps<Row>) {
  const up = sort === column.id;
  const down = sort === `-${column.id}`;
  const next = up || (!down && column.descending) ? `-${column.id}` : column.id;
  return (
    <th
      scope="col"
      class={cellClass(column)}
      aria-sort={up ? "ascending" : down ? "descending" : undefined}
    >
      <button type="button" class="sort" title={column.hint} onClick={() => onSort(next)}>
        {column.title}
      </button>
    </th>
  );
}

function drawCell<Row>(column: Column<Row>, row: Row) {
  const content = column.render ? column.render(row) : cellText(column, row);
  return column.header ? (
    <th scope="row" class={cellClass(column)}>
      {content}
    </th>
  ) : (
    <td class={cellClass(column)}>{content}</td>
  );
}

export function tableExports<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): Export[] {
  return [
    {
      label: "CSV",
      extension: "csv",
      type: "text/csv",
      content: () => toCsv(csvRows(rows, columns)),
    },
    {
      label: "Markdown",
      extension: "md",
      type: "text/markdown",
      content: (caption) => toMarkdown(textTable(rows, columns), caption),
    },
    {
      label: "LaTeX",
      extension: "tex",
      type: "application/x-tex",
      content: (caption) => toLatex(textTable(rows, columns), caption),
    },
  ];
}

export function Table<Row>(props: TableProps<Row>) {
  const { title, note, columns, rows, limit = 100, rowClass } = props;
  const [ownSort, setOwnSort] = useState(props.sort);
  const [expanded, setExpanded] = useState(false);
  const sort = props.onSort ? props.sort : ownSort;
  const sorted = useMemo(() => sortRows(rows, columns, sort), [rows, columns, sort]);
  // While `rows` and `columns` stay the same objects, a sort moves rows and draws none again.
  const drawn = useMemo(() => {
    const draw = (row: Row, index: number) => (
      <tr key={index} class={rowClass?.(row)}>
        {columns.map((column) => drawCell(column, row))}
      </tr>
    );
    return new Map(rows.map((row, index) => [row, draw(row, index)]));
  }, [rows, columns, rowClass]);
  return (
    <Exhibit title={title} note={note} exports={tableExports(sorted, columns)}>
      <Scroller label={title}>
        <table aria-label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <Header
                  key={column.id}
                  column={column}
                  sort={sort}
                  onSort={props.onSort ?? setOwnSort}
                />
              ))}
            </tr>
          </thead>
          <tbody>{(expanded ? sorted : sorted.slice(0, limit)).map((row) => drawn.get(row))}</tbody>
        </table>
      </Scroller>
      {rows.length > limit && (
        <button type="button" class="more" onClick={() => setExpanded(!expanded)}>
          {expanded ? `Show the first ${limit}` : `Show all ${formatCount(rows.length)} rows`}
        </button>
      )}
    </Exhibit>
  );
}
