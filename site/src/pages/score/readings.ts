// Picking one of the readings that a refusal offers.
import type { Reading } from "#formats";
import type { ScoreRequest } from "../../engine/protocol";

/** The settings as they are with the reading's flags added to the command. */
export function withReading(before: ScoreRequest, { settings }: Reading): ScoreRequest {
  const valuesOf = (flag: string) =>
    settings.filter(({ name }) => name === flag).map(({ value }) => value);
  const after = { ...before };
  for (const key of ["kind", "missing", "patient"] as const) {
    for (const value of valuesOf(`--${key}`)) after[key] = value;
  }
  for (const ids of valuesOf("--metrics")) after.metrics = ids.split(",");
  const classes = valuesOf("--class");
  if (classes.length > 0) after.classes = classes;
  for (const { name, value } of settings) {
    if (!name.startsWith("--")) after.options = { ...after.options, [name]: value };
  }
  return after;
}

export function describeSettings({ settings }: Reading): string {
  return settings.map(({ name, value }) => `${name.replace(/^--/, "")} = ${value}`).join(", ");
}
