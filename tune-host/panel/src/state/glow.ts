// Shows the program's reads of the values in the code view, as they happen.

import { batch, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import { type Cell, cellOf } from "./values";

/** The host stops reporting a value after 3 s, in case the page has gone. */
const RENEWAL_MS = 1000;
/** The most ids that the host takes in one call. */
const MOST_WATCHED = 4096;
/** A value that is read at least this often counts as read all the time. */
const GAP_MS = 450;
const FLASH_MS = 600;

/** For each value that is read now: when that began, and when it was last reported. */
const lit = new Map<Cell, { since: number; latest: number }>();
let watchedSince = 0;
let timer: number | undefined;

/** Whether a program runs, and the page follows its events. */
export const isHeard = signal(false);
/** The values that the program has just begun to read. */
export const flashing = signal<readonly Cell[]>([]);

/** Has the host report the reads of these values, until the result is called. */
export function watchReads(ids: readonly string[]): () => void {
  const renew = (): void => {
    const listed = ids.filter(cellOf).slice(0, MOST_WATCHED);
    // The glow is only an aid, and an outage has its banner.
    call("reads", { ids: listed }).catch(() => undefined);
  };
  return effect(() => {
    if (!isHeard.value) return undefined;
    watchedSince = performance.now();
    renew();
    const renewal = setInterval(renew, RENEWAL_MS);
    return () => clearInterval(renewal);
  });
}

export function addReads(ids: readonly string[]): void {
  const now = performance.now();
  // What is read from the moment that it is watched has not just begun.
  const since = now - watchedSince < GAP_MS ? -Infinity : now;
  for (const cell of ids.flatMap((id) => cellOf(id) ?? [])) {
    lit.set(cell, { since: lit.get(cell)?.since ?? since, latest: now });
  }
  refresh();
}

function refresh(): void {
  const now = performance.now();
  batch(() => {
    for (const [cell, { since, latest }] of lit) {
      if (now - since < FLASH_MS) cell.glow.value = "flash";
      else if (now - latest < GAP_MS) cell.glow.value = "steady";
      else cell.glow.value = "none";
      if (cell.glow.peek() === "none") lit.delete(cell);
    }
    const fresh = [...lit.keys()].filter((cell) => cell.glow.peek() === "flash");
    if (fresh.length + flashing.peek().length > 0) flashing.value = fresh;
  });
  clearTimeout(timer);
  if (lit.size > 0) timer = setTimeout(refresh, GAP_MS / 3);
}
