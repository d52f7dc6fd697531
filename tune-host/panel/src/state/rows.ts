import { computed } from "@preact/signals";
import type { Value } from "../api/types";
import { hasNameList } from "../controls/names";
import { renderings } from "../text/template";
import { showsReaders } from "./session";
import { type Cell, cells, readersRevision } from "./values";

/** One line of the list: a literal, or the literals of one `tune!(expr)`. */
export interface Row {
  readonly key: string;
  readonly name: string;
  readonly cells: [Cell, ...Cell[]];
  /** The first value as it was when the list was laid out, for where the row belongs. */
  readonly place: Value;
}

/** A longer table gets a row for each literal, so that only those in view are drawn. */
const MOST_PARTS = 16;

export const rows = computed((): Row[] => {
  const byKey = new Map<string, [Cell, ...Cell[]]>();
  for (const cell of cells.value) {
    const value = cell.reported.peek();
    // A row has one large control, so a value that needs its own stands alone.
    const key = value.row && !hasNameList(value) ? value.row.id : cell.id;
    const parts = byKey.get(key);
    if (parts) parts.push(cell);
    else byKey.set(key, [cell]);
  }
  return [...byKey].flatMap(([key, parts]) =>
    parts.length > MOST_PARTS ? parts.map((cell) => rowOf(cell.id, [cell])) : rowOf(key, parts),
  );
});

/** A value with the row that it is in. */
export interface Part {
  readonly row: Row;
  readonly cell: Cell;
}

export const partsById = computed(() => {
  const parts = new Map<string, Part>();
  for (const row of rows.value) for (const cell of row.cells) parts.set(cell.id, { row, cell });
  return parts;
});

/** Gathers things that are about values under the rows of those values. */
export function byRow<Item>(
  items: readonly Item[],
  idOf: (item: Item) => string,
): { row: Row; items: Item[] }[] {
  const groups = new Map<Row, Item[]>();
  for (const item of items) {
    const row = partsById.value.get(idOf(item))?.row;
    if (row) groups.set(row, [...(groups.get(row) ?? []), item]);
  }
  return [...groups].map(([row, own]) => ({ row, items: own }));
}

function rowOf(key: string, parts: [Cell, ...Cell[]]): Row {
  const place = parts[0].reported.peek();
  const { row } = place;
  const name = !row ? place.name : key === row.id ? row.name : `${row.name}[${row.part}]`;
  return { key, name, cells: parts, place };
}

/** Whether the row has every one of these lower-case words in its name, place, code, text or readers. */
export function matches(row: Row, words: string[]): boolean {
  if (words.length === 0) return true;
  const { file, scope, group, doc, code } = row.place;
  const parts = row.cells.map((cell) => {
    const { name, kind, value } = cell.reported.peek();
    if (kind === "choice") return `${name}\n${value}`;
    return kind === "string" ? [name, value, ...renderings(cell.reported.peek())].join("\n") : name;
  });
  const readers = showsReaders.value ? readersOf(row) : [];
  const text = [row.name, file, scope, group, doc, code, ...parts, ...readers]
    .join("\n")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}

/** The programs that have read any of a row's values. */
export function readersOf(row: Row): string[] {
  // One signal for all values, so that a search of thousands is not redone at each step of a drag.
  void readersRevision.value;
  return [...new Set(row.cells.flatMap((cell) => cell.reported.peek().readers ?? []))].sort();
}

/** A value's name, with its field or index if it is one of a row's several. */
export function ownName({ name, row }: Value): string {
  if (!row) return name;
  return /^\d/.test(row.part) ? `${row.name}[${row.part}]` : `${row.name}.${row.part}`;
}

/** The state of several values together: the one that most needs to be known. */
export function stateOf(values: readonly Value[]): Value["state"] {
  if (values.some((value) => value.state === "conflict")) return "conflict";
  return values.some((value) => value.state === "edited") ? "edited" : "source";
}
