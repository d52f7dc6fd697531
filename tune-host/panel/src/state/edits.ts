import { batch } from "@preact/signals";
import { call, NOT_CONNECTED, Refusal, reasonOf } from "../api/client";
import type { Value } from "../api/types";
import { enqueue } from "./queue";
import { connection } from "./session";
import { type Cell, shown } from "./values";

export type Assignment = [cell: Cell, plain: string];

/** An `unsent` value was never judged by the program, so it is worth sending again. */
export type Outcome = "accepted" | "refused" | "unsent";

/** A drag or a run of key presses: any number of edits that are undone as one. */
export interface Gesture {
  set(assignments: Assignment[]): Promise<Outcome>;
  /** Puts back what the gesture changed. */
  cancel(): void;
}

interface Write {
  gesture: string;
  values: Map<Cell, string>;
  outcome: Promise<Outcome>;
}

/** How long an accepted draft waits for the stream, which skips it if another writer followed. */
const ECHO_MS = 1000;
/** Key presses closer together than this are one gesture. */
const BURST_MS = 600;

/** The write at the end of the queue, until it is sent. A fast drag overwrites it in place. */
let unsent: Write | null = null;
const newestWrite = new Map<Cell, Write>();
const awaitingEcho = new Map<Cell, () => void>();
let burst: { owner: unknown; gesture: Gesture; time: number } | null = null;

export function beginGesture(): Gesture {
  const key = Math.random().toString(36).slice(2);
  const before = new Map<Cell, string>();
  return {
    set(assignments) {
      const news = assignments.filter(([cell, plain]) => !isShown(cell, plain));
      for (const [cell] of assignments) cell.error.value = null;
      for (const [cell] of news) if (!before.has(cell)) before.set(cell, shown(cell));
      return write(key, news);
    },
    cancel: () => void write(key, [...before]),
  };
}

function isShown(cell: Cell, plain: string): boolean {
  // The program spells 5 as "5.0".
  return cell.reported.value.kind === "float" ? +plain === +shown(cell) : plain === shown(cell);
}

/** The gesture for a key press on `owner`: that of the previous press, if it was just now. */
export function keyGesture(owner: unknown): Gesture {
  const time = performance.now();
  const previous = burst && burst.owner === owner && time - burst.time < BURST_MS ? burst : null;
  burst = { owner, time, gesture: previous?.gesture ?? beginGesture() };
  return burst.gesture;
}

/** Runs `job` after the edits made so far, and before any later one. */
export function afterEdits<Result>(job: () => Promise<Result>): Promise<Result> {
  unsent = null;
  burst = null;
  return enqueue(() =>
    job().finally(() => {
      for (const finish of awaitingEcho.values()) finish();
    }),
  );
}

function write(gesture: string, assignments: Assignment[]): Promise<Outcome> {
  const [first] = assignments;
  if (!first) return Promise.resolve("accepted");
  if (connection.value !== "live") {
    first[0].error.value = NOT_CONNECTED;
    return Promise.resolve("unsent");
  }
  if (unsent?.gesture !== gesture) {
    const next: Write = { gesture, values: new Map(), outcome: enqueue(() => send(next)) };
    unsent = next;
  }
  const pending = unsent;
  batch(() => {
    for (const [cell, plain] of assignments) {
      pending.values.set(cell, plain);
      newestWrite.set(cell, pending);
      awaitingEcho.get(cell)?.();
      cell.draft.value = plain;
    }
  });
  return pending.outcome;
}

async function send(pending: Write): Promise<Outcome> {
  if (unsent === pending) unsent = null;
  const targets = [...pending.values.keys()];
  const set = Object.fromEntries([...pending.values].map(([cell, plain]) => [cell.id, plain]));
  let accepted: Value[] | null = null;
  let outcome: Outcome = "accepted";
  try {
    accepted = (await call<{ values: Value[] }>("values", { set, gesture: pending.gesture }))
      .values;
  } catch (error) {
    outcome = error instanceof Refusal ? "refused" : "unsent";
    if (targets[0]) targets[0].error.value = reasonOf(error);
  }
  for (const cell of targets) {
    if (newestWrite.get(cell) !== pending) continue;
    newestWrite.delete(cell);
    settleDraft(cell, accepted?.find((value) => value.id === cell.id)?.value);
  }
  return outcome;
}

/**
 * Drops the draft once the stream shows the accepted value. The answer itself is not stored: it
 * travels on another connection, and could overwrite a newer event.
 */
function settleDraft(cell: Cell, accepted: string | undefined): void {
  if (accepted === undefined || accepted === cell.reported.value.value) {
    cell.draft.value = null;
    return;
  }
  const finish = (): void => {
    clearTimeout(timer);
    unsubscribe();
    awaitingEcho.delete(cell);
    cell.draft.value = null;
  };
  const timer = setTimeout(finish, ECHO_MS);
  const unsubscribe = cell.reported.subscribe(({ value }) => value === accepted && finish());
  awaitingEcho.set(cell, finish);
  cell.draft.value = accepted;
}
