import { type Estimate, formatBounds, formatNumber, formatSigned } from "./format";

interface EstimateTextProps {
  estimate: Estimate;
  decimals?: number;
  /** The value is a difference. */
  signed?: boolean;
}

/** A value in bold, followed by its interval. */
export function EstimateText({ estimate, decimals, signed }: EstimateTextProps) {
  const interval = formatBounds(estimate, decimals);
  return (
    <span class="estimate">
      <b>{(signed ? formatSigned : formatNumber)(estimate.value, decimals)}</b>
      {interval && <span> ({interval})</span>}
    </span>
  );
}
