import { computed, signal } from "@preact/signals";
import { NO_ANSWER, NOT_CONNECTED } from "../api/client";
import type { Value } from "../api/types";
import { SEPARATOR } from "../text/template";
import { rebased } from "../text/variants";
import type { Outcome } from "./edits";
import { keptInTab } from "./preferences";
import { connection, status } from "./session";
import { type Cell, cellOf, cells, restoreTyped, shown, type Typed, updateValues } from "./values";

// Typed text belongs to its value and not to its field, which can go from the page at any time.

/** The text that the program has not taken yet, by id, for the page after a reload. */
const kept = keptInTab<Record<string, { value: Value; typed: Typed }>>("typed", {});

/** The ids between which text last moved, because its value got another. */
export const lastMove = signal<{ from: string; to: string } | null>(null);

/** Changes with every save, and when a program finds that a file is broken or mended. */
export const stateOfFiles = computed(() => [status.value.saves, ...status.value.problems].join());

const deliveries = new Set<Promise<void>>();

/** The text in a field. The variants that the writer left alone are as the program has them now. */
export function typedIn(cell: Cell, field: Typed["field"] = "value"): string | null {
  const typed = cell.typed.value;
  if (typed?.field !== field) return null;
  const { text, base } = typed;
  if (base === undefined || base === shown(cell)) return text;
  const split = (plain: string): string[] => plain.split(SEPARATOR);
  return rebased(split(base), split(text), split(shown(cell))).join(SEPARATOR);
}

export function setTyped(cell: Cell, given: Typed | null): void {
  const typed = given && cell.reported.peek().catalog ? { base: shown(cell), ...given } : given;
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
export function deliver(cell: Cell, sending: Promise<Outcome>): void {
  const typed = cell.typed.peek();
  if (!typed) return;
  const files = stateOfFiles.peek();
  cell.typed.value = null;
  const delivery = sending.then((outcome) => {
    deliveries.delete(delivery);
    if (cell.typed.peek()) return;
    // Refused writing comes back to be mended. A refused number returns to the program's.
    if (outcome === "accepted" || (outcome === "refused" && !isWriting(cell.reported.peek()))) {
      setTyped(cell, null);
    } else {
      // The value may have gone from the list meanwhile.
      holdBack(restoreTyped(cell.reported.peek(), typed), outcome, files);
    }
  });
  deliveries.add(delivery);
}

/** Marks a field's text as not taken. `files` is how they stood when it was sent. */
export function holdBack(cell: Cell, outcome: Outcome, files: string): void {
  const typed = cell.typed.peek();
  if (!typed) return;
  // With no program, the keys of a broken file are not listed.
  const isRefused = outcome === "refused" || cell.gone.peek();
  const isRetried = isRefused && typed.field === "value" && isWriting(cell.reported.peek());
  setTyped(cell, { ...typed, waiting: true, refusedAt: isRetried ? files : undefined });
}

/** The values whose fields show text that the program does not have. */
export const unsent = computed(() =>
  Object.keys(kept.value).flatMap((id) => {
    const cell = cellOf(id);
    const typed = cell?.typed.value;
    return cell && typed && typedIn(cell, typed.field) !== shown(cell) ? cell : [];
  }),
);

/** Resolves when all text that is on its way has arrived, or is back in its field. */
export function afterDeliveries(): Promise<unknown> {
  return Promise.all(deliveries);
}

function isWriting({ kind }: Value): boolean {
  return kind === "string" || kind === "char";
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

// Kept text outlasts a reload, but not its tab.
addEventListener("beforeunload", (event) => {
  if (unsent.peek().some((cell) => isWriting(cell.reported.peek()))) event.preventDefault();
});
