import { computed } from "@preact/signals";
import type { Value } from "../api/types";
import { keptInTab } from "./preferences";
import { type Cell, cells, changed } from "./values";

type Untick = Pick<Value, "id" | "file" | "line" | "name" | "source" | "row">;

/** Only the user ticks a value again: a drag may pass through the source's value, and drop the edit. */
const unticks = keptInTab<readonly Untick[]>("unticked", []);

const ids = computed(() => new Set(cells.value.map((cell) => cell.id)));

function isFor(untick: Untick, cell: Cell): boolean {
  if (ids.value.has(untick.id)) return untick.id === cell.id;
  // A value whose statement has changed has another id.
  const { file, line, name, source, row } = cell.reported.peek();
  if (file !== untick.file || source !== untick.source || row?.part !== untick.row?.part)
    return false;
  return name === untick.name || line === untick.line;
}

export function isTicked(cell: Cell): boolean {
  return !unticks.value.some((untick) => isFor(untick, cell));
}

export function tick(cell: Cell, on: boolean): void {
  const others = unticks.value.filter((untick) => !isFor(untick, cell));
  const { id, file, line, name, source, row } = cell.reported.value;
  unticks.value = on ? others : [...others, { id, file, line, name, source, row }];
}

/** The edits that have a tick to set: all but conflicts and those that were set aside. */
export const writable = computed(() =>
  [...changed.value].filter((cell) => cell.reported.peek().state === "edited"),
);

export const ticked = computed(() => writable.value.filter(isTicked));
