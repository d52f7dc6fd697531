import { signal } from "@preact/signals";
import { NO_ANSWER, NOT_CONNECTED } from "../api/client";
import type { Value } from "../api/types";
import type { Outcome } from "./edits";
import { keptInTab } from "./preferences";
import { connection } from "./session";
import { type Cell, cells, restoreTyped, type Typed, updateValues } from "./values";

// Typed text belongs to its value and not to its field, which can go from the page at any time.

/** The text that the program has not taken yet, by id, for the page after a reload. */
const kept = keptInTab<Record<string, { value: Value; typed: Typed }>>("typed", {});

/** The ids between which text last moved, because its value got another. */
export const lastMove = signal<{ from: string; to: string } | null>(null);

export function typedIn(cell: Cell, field: Typed["field"] = "value"): string | null {
  const typed = cell.typed.value;
  return typed?.field === field ? typed.text : null;
}

export function setTyped(cell: Cell, typed: Typed | null): void {
  cell.typed.value = typed;
  const { [cell.id]: before, ...others } = kept.peek();
  if (typed) kept.value = { ...others, [cell.id]: { value: cell.reported.peek(), typed } };
  else if (before) kept.value = others;
  if (!typed && cell.gone.peek()) updateValues([], [cell.id]);
}

export function discardTyped(cell: Cell): void {
  cell.error.value = null;
  setTyped(cell, null);
}

/** Empties the field while its text is on the way, and puts the text back if it does not arrive. */
export async function deliver(cell: Cell, sending: Promise<Outcome>): Promise<void> {
  const typed = cell.typed.peek();
  if (!typed) return;
  cell.typed.value = null;
  const outcome = await sending;
  if (cell.typed.peek()) return;
  // Refused writing comes back to be mended. A refused number returns to the program's.
  const isWriting = ["string", "char"].includes(cell.reported.peek().kind);
  if (outcome === "accepted" || (outcome === "refused" && !isWriting)) {
    setTyped(cell, null);
  } else {
    // The value may have gone from the list meanwhile.
    const back: Typed = outcome === "unsent" ? { ...typed, waiting: true } : typed;
    setTyped(restoreTyped(cell.reported.peek(), back), back);
  }
}

/** The one value that differs from a gone one in nothing but its id and position. */
function successorOf(gone: Cell): Cell | undefined {
  const old = gone.reported.peek();
  const alike = cells.peek().filter((cell) => {
    const value = cell.reported.peek();
    const fields = ["file", "scope", "name", "source"] as const;
    if (cell.gone.peek() || value.row?.part !== old.row?.part) return false;
    return fields.every((field) => value[field] === old[field]);
  });
  return alike.length === 1 && !alike[0]?.typed.peek() ? alike[0] : undefined;
}

function restoreKept(): void {
  for (const { value, typed } of Object.values(kept.peek())) {
    const cell = restoreTyped(value, { ...typed, waiting: true });
    if (!cell.gone.peek() && cell.reported.peek().value === typed.text) setTyped(cell, null);
  }
}

function followGoneValues(): void {
  for (const cell of cells.peek().filter((cell) => cell.gone.peek())) {
    const typed = cell.typed.peek();
    const successor = typed && successorOf(cell);
    if (!successor) continue;
    setTyped(successor, { ...typed, waiting: true });
    lastMove.value = { from: cell.id, to: successor.id };
    setTyped(cell, null);
  }
}

let isRestored = false;
connection.subscribe((state) => {
  if (state !== "live") return;
  if (!isRestored) restoreKept();
  isRestored = true;
  // The reason why an edit was not sent has passed.
  for (const cell of cells.peek()) {
    const error = cell.error.peek();
    const isPast = error === NO_ANSWER || error === NOT_CONNECTED;
    if (isPast || cell.typed.peek()?.waiting) cell.error.value = null;
  }
});
cells.subscribe(followGoneValues);
