// The kinds of column that the tables of results are made of.
import { EstimateText } from "../../../ui/estimate";
import {
  type Estimate,
  formatCount,
  formatEstimate,
  formatP,
  type Maybe,
} from "../../../ui/format";
import type { Column } from "../../../ui/table";

export function nameColumn<Row>(
  id: string,
  title: string,
  value: (row: Row) => string,
): Column<Row> {
  return { id, title, value, header: true };
}

export function countColumn<Row>(
  id: string,
  title: string,
  value: (row: Row) => Maybe,
): Column<Row> {
  return { id, title, value, numeric: true, text: (row) => formatCount(value(row)) };
}

export function pColumn<Row>(value: (row: Row) => Maybe): Column<Row> {
  return {
    id: "p_holm",
    title: "p (Holm)",
    value,
    numeric: true,
    text: (row) => formatP(value(row)),
  };
}

interface EstimateColumn<Row> {
  id: string;
  title: string;
  estimate: (row: Row) => (Estimate & { reason?: string }) | undefined;
  decimals: (row: Row) => number;
  signed?: boolean;
}

export function estimateColumn<Row>(column: EstimateColumn<Row>): Column<Row> {
  const { id, title, decimals, signed } = column;
  const of = (row: Row) => column.estimate(row) ?? { value: null };
  return {
    id,
    title,
    numeric: true,
    value: (row) => of(row).value,
    text: (row) => formatEstimate(of(row), decimals(row)),
    csv: { [`${id}_low`]: (row) => of(row).low, [`${id}_high`]: (row) => of(row).high },
    render: (row) => {
      const reason = column.estimate(row)?.reason;
      if (reason)
        return (
          <span class="absent" title={reason}>
            undefined
          </span>
        );
      return <EstimateText estimate={of(row)} decimals={decimals(row)} signed={signed} />;
    },
  };
}
