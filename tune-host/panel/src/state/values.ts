import { batch, type Signal, signal } from "@preact/signals";
import type { Value } from "../api/types";
import { hasNameList } from "../controls/names";
import { followWaits } from "./waiting";

/** Text that the user has typed into one of a value's fields. No update replaces it. */
export interface Typed {
  readonly text: string;
  readonly field: "value" | "hex";
  /** The typing was cut off, or the text could not be sent. */
  readonly waiting?: true;
  /** For a catalog's key, the variants that it had when the text was typed. */
  readonly base?: string;
  /** The program refused it, and this is how the files stood. It is sent again when they change. */
  readonly refusedAt?: string;
}

/** One value. Each has signals of its own, so that a change redraws one row among thousands. */
export interface Cell {
  readonly id: string;
  /** What the program last said. Only the event stream writes it. */
  readonly reported: Signal<Value>;
  /** What the user has asked for and the stream does not show yet. */
  readonly draft: Signal<string | null>;
  /** Why the last edit was refused. */
  readonly error: Signal<string | null>;
  readonly typed: Signal<Typed | null>;
  /** The program does not have the value now. It is still listed because it holds typed text. */
  readonly gone: Signal<boolean>;
  /** Whether the program has just begun to read it, or goes on doing so. Only the code view asks. */
  readonly glow: Signal<"flash" | "steady" | "none">;
}

/** No event tells of every way to let go of the list: a focused row can vanish without one. */
const RELEASE_CHECK_MS = 100;

const byId = new Map<string, Cell>();
const holds = new Set<() => boolean>();
let isOutOfOrder = false;
let releaseCheck: number | undefined;

/** Every value, in file order. Changes only when the list must be laid out again. */
export const cells = signal<readonly Cell[]>([]);
/** The values with a pending edit, a conflict or an edit that was set aside. */
export const changed = signal<ReadonlySet<Cell>>(new Set());
/** The values that the last capture saw being read. */
export const captured = signal<ReadonlySet<Cell>>(new Set());
/** Those of them that the program was not reading anyway. */
export const singledOut = signal<ReadonlySet<Cell>>(new Set());
/** Counts the events that changed who has read a value. */
export const readersRevision = signal(0);

export function cellOf(id: string): Cell | undefined {
  return byId.get(id);
}

/** The plain form that a control shows. */
export function shown(cell: Cell): string {
  return cell.draft.value ?? cell.reported.value.value;
}

/** Puts text back into a value's field. The value is listed even if the program lacks it now. */
export function restoreTyped(value: Value, typed: Typed): Cell {
  const known = byId.get(value.id);
  const cell = known ?? addCell(value);
  cell.typed.value = typed;
  if (!known) updateValues([], [cell.id]);
  return cell;
}

function addCell(value: Value): Cell {
  const cell: Cell = {
    id: value.id,
    reported: signal(value),
    draft: signal(null),
    error: signal(null),
    typed: signal(null),
    gone: signal(false),
    glow: signal("none"),
  };
  byId.set(value.id, cell);
  return cell;
}

function remove(cell: Cell): void {
  if (cell.typed.peek() === null) {
    byId.delete(cell.id);
    return;
  }
  const { conflict, aside, note, readers, ...rest } = cell.reported.peek();
  cell.reported.value = { ...rest, state: "source", read: "never" };
  cell.gone.value = true;
}

export function replaceValues(values: Value[]): void {
  const present = new Set(values.map((value) => value.id));
  updateValues(
    values,
    [...byId.keys()].filter((id) => !present.has(id)),
  );
}

export function updateValues(values: Value[], removed: string[]): void {
  batch(() => {
    let moved = removed.length > 0;
    let marked = false;
    let hasNewReaders = false;
    for (const cell of removed.flatMap((id) => byId.get(id) ?? [])) remove(cell);
    for (const value of values) {
      const cell = byId.get(value.id);
      if (cell) {
        const old = cell.reported.peek();
        moved ||= !samePlace(old, value) || cell.gone.peek();
        isOutOfOrder ||= value.tier === "literal" && recency(old) !== recency(value);
        marked ||= old.state !== value.state || old.captured !== value.captured;
        marked ||= !old.aside !== !value.aside || old.background !== value.background;
        hasNewReaders ||= old.readers?.join() !== value.readers?.join();
        // A refusal is about the literal and the type that were there at the time.
        const isRewritten = old.literal !== value.literal || old.type !== value.type;
        if (isRewritten && !cell.typed.peek()) cell.error.value = null;
        cell.gone.value = false;
        cell.reported.value = value;
      } else {
        moved = true;
        addCell(value);
      }
    }
    followWaits(values, removed);
    moved ||= isOutOfOrder && ![...holds].some((isHeld) => isHeld());
    if (moved) {
      cells.value = [...byId.values()].sort(inFileOrder);
      isOutOfOrder = false;
    }
    if (hasNewReaders) readersRevision.value++;
    if (moved || marked) {
      changed.value = select((value) => value.state !== "source" || value.aside !== undefined);
      captured.value = select((value) => value.captured === true);
      singledOut.value = select((value) => value.captured === true && !value.background);
    }
  });
  clearTimeout(releaseCheck);
  if (isOutOfOrder) releaseCheck = setTimeout(() => updateValues([], []), RELEASE_CHECK_MS);
}

function select(test: (value: Value) => boolean): Set<Cell> {
  return new Set(cells.peek().filter((cell) => test(cell.reported.peek())));
}

function samePlace(a: Value, b: Value): boolean {
  const fields = [
    "file",
    "line",
    "column",
    "name",
    "scope",
    "group",
    "code",
    "doc",
    "tier",
    "elsewhere",
  ] as const;
  const isSameRow = a.row?.id === b.row?.id && hasNameList(a) === hasNameList(b);
  return isSameRow && fields.every((field) => a[field] === b[field]);
}

/** How lately the program has read a value, which decides where a bare literal is listed. */
export function recency({ read, dormant }: Value): "recent" | "dormant" | "unread" {
  if (read === "never") return "unread";
  return dormant ? "dormant" : "recent";
}

/**
 * Until the returned function is called, reads move no row while `isHeld`, so that none slips from
 * under the user's hand.
 */
export function holdOrderWhile(isHeld: () => boolean): () => void {
  holds.add(isHeld);
  return () => holds.delete(isHeld);
}

function inFileOrder(first: Cell, second: Cell): number {
  const a = first.reported.peek();
  const b = second.reported.peek();
  if (a.file !== b.file) return a.file < b.file ? -1 : 1;
  return a.line - b.line || a.column - b.column;
}
