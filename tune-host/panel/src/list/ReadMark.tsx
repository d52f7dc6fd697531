import "./ReadMark.css";
import type { VNode } from "preact";
import type { ReadState, Value } from "../api/types";
import { running, showsReaders } from "../state/session";

export type Reading = ReadState | "rebuild" | "idle";

export const READINGS: Record<Reading, string> = {
  current: "The program has read this value",
  stale: "Not read since it changed",
  never: "Not read yet",
  rebuild: "Added since the build: rebuild to tune it",
  idle: "No program runs",
};

/** The reading of a row: the one among its values that most needs to be known. */
export function readingOf(values: readonly Value[]): Reading {
  if (!running.value) return "idle";
  if (values.some((value) => value.rebuild)) return "rebuild";
  if (values.some((value) => value.read === "stale")) return "stale";
  return values.some((value) => value.read === "current") ? "current" : "never";
}

/** A reading in words. */
export function meaningOf(reading: Reading, readers: readonly string[]): string {
  const isNamed = reading === "current" && showsReaders.value && readers.length > 0;
  return isNamed ? `Read by ${readers.join(", ")}` : READINGS[reading];
}

export function ReadMark(props: { reading: Reading; readers?: readonly string[] }): VNode {
  const { reading, readers = [] } = props;
  const meaning = meaningOf(reading, readers);
  return <span class={`read-mark ${reading}`} role="img" aria-label={meaning} title={meaning} />;
}
