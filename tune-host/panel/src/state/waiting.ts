import { signal } from "@preact/signals";
import type { Value } from "../api/types";

/** Code that an edit sets off, such as a redraw, has read it by then. */
const MOMENT_MS = 250;
/** A use that runs only once a second is live too, and has read an edit by then. */
const LIVE_MOMENT_MS = 1500;

interface Wait {
  value: Value;
  /** The time from which it is shown. */
  due: number;
}

const waits = new Map<string, Wait>();
let timer: number | undefined;

/**
 * The ids of the values whose edit waits. Every edit is unread for a moment, and a drag is a
 * stream of edits, so these are only the ones that have stayed unread.
 */
export const waitingIds = signal<ReadonlySet<string>>(new Set());

export function followWaits(values: Value[], removed: string[]): void {
  const now = performance.now();
  for (const id of removed) waits.delete(id);
  for (const value of values) {
    if (value.waiting) waits.set(value.id, { value, due: dueOf(value, now) });
    else waits.delete(value.id);
  }
  showThoseDue();
}

function dueOf(value: Value, now: number): number {
  const known = waits.get(value.id);
  if (value.effect !== "live") return Math.min(known?.due ?? Infinity, now + MOMENT_MS);
  const afresh = now + LIVE_MOMENT_MS;
  if (!known) return afresh;
  // It has just turned live. Only if the edit was read does another use hold it up.
  if (known.value.effect !== "live") return value.read === "current" ? known.due : afresh;
  return known.due <= now || known.value.value === value.value ? known.due : afresh;
}

function showThoseDue(): void {
  const now = performance.now();
  const ids = new Set<string>();
  let next = Infinity;
  for (const [id, { due }] of waits) {
    if (due <= now) ids.add(id);
    else next = Math.min(next, due);
  }
  const shown = waitingIds.peek();
  if (ids.size !== shown.size || [...ids].some((id) => !shown.has(id))) waitingIds.value = ids;
  clearTimeout(timer);
  if (next < Infinity) timer = setTimeout(showThoseDue, next - now);
}
