import { computed, effect } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { StoredNotation } from "../api/types";
import { type Choice, type Notation, notationOf } from "../colors/notation";
import { lastEdited } from "./edits";
import { announce } from "./notice";
import { enqueue } from "./queue";
import { type Row, rows } from "./rows";
import { connection, storedNotations } from "./session";
import { changed } from "./values";

// A guess from a colour's digits could come out otherwise once Apply has changed them. So the guess
// is stored with the project as soon as the colour is edited.

/** Each colour's row, with what the project remembers of it. */
const colors = computed(() => {
  const stored = storedNotations.value;
  const byId = new Map(stored.map((one) => [one.id, one]));
  const present = new Set(rows.value.map((row) => row.cells[0].id));
  const strays = stored.filter((one) => !present.has(one.id));
  const found = new Map<string, { row: Row; stored?: StoredNotation }>();
  for (const row of rows.value) {
    const shape = notationOf(row.cells.map((cell) => cell.reported.peek()))?.shape;
    if (!shape) continue;
    // A value whose statement has changed has another id, but the same name or the same digits.
    const { id, file, scope, name, shortName = name } = row.place;
    const near = strays.filter((one) => one.file === file && one.shape === shape);
    const named = near.filter((one) => one.scope === scope && one.name === shortName);
    const sameDigits = (one: StoredNotation): boolean => one.source === sourceOf(row);
    const own =
      byId.get(id) ?? named.findLast(sameDigits) ?? near.findLast(sameDigits) ?? named.at(-1);
    found.set(row.key, { row, stored: own?.shape === shape ? own : undefined });
  }
  return found;
});

/** The notation of the colour that a row holds, if it holds one. */
export function notationFor(row: Row): Notation | undefined {
  const [order, scale] = colors.value.get(row.key)?.stored?.notation.split(" ") ?? [];
  const values = row.cells.map((cell) => cell.reported.value);
  return notationOf(values, { order, scale });
}

export function chooseNotation(row: Row, choice: Choice): void {
  const values = row.cells.map((cell) => cell.reported.value);
  const notation = notationOf(values, { ...notationFor(row), ...choice });
  if (notation) store(recordOf(row, notation));
}

function sourceOf(row: Row): string {
  return row.cells.map((cell) => cell.reported.peek().source).join(" ");
}

function recordOf(row: Row, { order, scale, shape }: Notation) {
  const notation = `${order} ${scale}`.trim();
  return { ids: [row.cells[0].id], notation, shape, source: sourceOf(row) };
}

/** It joins the queue of edits, so it is stored before any later Apply. */
function store(record: object): void {
  enqueue(() => call("notations", record)).catch((error) =>
    announce(`The colour's notation was not stored: ${reasonOf(error)}`, "failed"),
  );
}

const sent = new Map<string, string>();
effect(() => {
  if (connection.value !== "live") return sent.clear();
  const [pending, latest] = [changed.value, lastEdited.value];
  for (const { row, stored } of colors.value.values()) {
    const isEdited = row.cells.some((cell) => pending.has(cell) || latest.includes(cell));
    const notation = (stored || isEdited) && !row.cells[0].gone.peek() && notationFor(row);
    if (!notation || (notation.settled && !stored)) continue;
    // A stored one is kept up to date, so that it is found after the next change too.
    const record = recordOf(row, notation);
    const isCurrent = stored?.id === row.cells[0].id && stored.source === record.source;
    if (isCurrent || sent.get(row.key) === record.source) continue;
    sent.set(row.key, record.source);
    store(record);
  }
});
