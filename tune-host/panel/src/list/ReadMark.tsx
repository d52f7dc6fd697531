import "./ReadMark.css";
import type { VNode } from "preact";
import type { ReadState, Value } from "../api/types";

export type Reading = ReadState | "rebuild";

export const READINGS: Record<Reading, string> = {
  current: "The program has read this value",
  stale: "Not read since it changed",
  never: "Not read yet",
  rebuild: "Added since the build: rebuild to tune it",
};

/** The reading of a row: the one among its values that most needs to be known. */
export function readingOf(values: readonly Value[]): Reading {
  if (values.some((value) => value.rebuild)) return "rebuild";
  if (values.some((value) => value.read === "stale")) return "stale";
  return values.some((value) => value.read === "current") ? "current" : "never";
}

export function ReadMark({ reading }: { reading: Reading }): VNode {
  const meaning = READINGS[reading];
  return <span class={`read-mark ${reading}`} role="img" aria-label={meaning} title={meaning} />;
}
