import "./ReadMark.css";
import type { VNode } from "preact";
import type { Value } from "../api/types";
import { isAtWork, showsReaders } from "../state/session";
import { waitingIds } from "../state/waiting";

export const READINGS = {
  live: "Being read: an edit shows at once",
  later: "Read earlier: an edit shows when its code next runs",
  never: "Not read yet: an edit shows when its code first runs",
  restart: "Read only at the start: an edit needs a restart",
  compiled: "Needed at compile time: an edit needs a rebuild",
  partly: "Being read, but the edit waits in some uses",
  stale: "The edit waits until its code next runs",
  waiting: "The edit waits for a restart",
  rebuild: "Added since the build: rebuild to tune it",
  idle: "No program runs",
};

export type Reading = keyof typeof READINGS;

/** Those that most need to be known come first. */
const BY_URGENCY: Reading[] = [
  "rebuild",
  "waiting",
  "stale",
  "partly",
  "compiled",
  "restart",
  "live",
  "later",
  "never",
];

/** The reading of a row: the most urgent among its values. */
export function readingOf(values: readonly Value[]): Reading {
  const readings = values.map(readingOfOne);
  return BY_URGENCY.find((reading) => readings.includes(reading)) ?? "idle";
}

function readingOfOne({ id, rebuild, effect, read, catalog }: Value): Reading {
  const waits = waitingIds.value.has(id);
  if (rebuild) return "rebuild";
  if (effect === "rebuild") return waits ? "waiting" : "compiled";
  if (!isAtWork.value) return "idle";
  if (read === "never" && !waits) return "never";
  if (!waits) return effect;
  if (effect === "restart") return "waiting";
  // A key has the effect of its whole catalog, so it may be live only through others.
  return effect === "live" && !catalog ? "partly" : "stale";
}

/** A reading in words. */
export function meaningOf(reading: Reading, readers: readonly string[]): string {
  const isNamed = reading === "live" && showsReaders.value && readers.length > 0;
  return isNamed ? `Read by ${readers.join(", ")}` : READINGS[reading];
}

export function ReadMark(props: { reading: Reading; readers?: readonly string[] }): VNode {
  const { reading, readers = [] } = props;
  const meaning = meaningOf(reading, readers);
  return <span class={`read-mark ${reading}`} role="img" aria-label={meaning} title={meaning} />;
}
