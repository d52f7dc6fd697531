import "./ReadMark.css";
import type { VNode } from "preact";
import type { Value } from "../api/types";
import { running, showsReaders } from "../state/session";

export const READINGS = {
  current: "The program has read this value",
  stale: "Not read since it changed",
  restart: "The program has read this value once: an edit needs a restart",
  partly: "Partly live: part of it waits for a restart",
  compiled: "Needed at compile time: an edit needs a rebuild",
  waiting: "Not read since it changed: it waits for a restart",
  never: "Not read yet",
  rebuild: "Added since the build: rebuild to tune it",
  idle: "No program runs",
};

export type Reading = keyof typeof READINGS;

/** The reading of a row: the one among its values that most needs to be known. */
export function readingOf(values: readonly Value[]): Reading {
  const some = (test: (value: Value) => unknown): boolean => values.some(test);
  if (some((value) => value.rebuild)) return "rebuild";
  if (some((value) => value.partlyLive)) return "partly";
  if (some((value) => value.waiting)) return "waiting";
  if (some((value) => value.effect === "rebuild")) return "compiled";
  if (!running.value) return "idle";
  if (some((value) => value.effect === "restart" && value.read === "stale")) return "waiting";
  if (some((value) => value.effect === "restart")) return "restart";
  if (some((value) => value.read === "stale")) return "stale";
  return some((value) => value.read === "current") ? "current" : "never";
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
