import { computed, effect } from "@preact/signals";
import type { Pin } from "../api/types";
import { command } from "./commands";
import { browserPins } from "./preferences";
import { type Row, rows } from "./rows";
import { connection, pins } from "./session";

/** The keys of the pinned rows, each with the ids of the pins that lead to it. */
export const pinned = computed((): ReadonlyMap<string, string[]> => {
  const found = new Map<string, string[]>();
  if (pins.value.length === 0) return found;
  const byId = new Map<string, Row>();
  const byName = new Map<string, Row | null>();
  for (const row of rows.value) {
    for (const cell of row.cells) {
      const value = cell.reported.peek();
      const name = fullName({ ...value, name: value.shortName ?? value.name });
      byId.set(cell.id, row);
      byName.set(name, byName.has(name) && byName.get(name) !== row ? null : row);
    }
  }
  for (const pin of pins.value) {
    // A value whose statement has changed has another id, but may be the only one of its name.
    const row = byId.get(pin.id) ?? byName.get(fullName(pin));
    if (row) found.set(row.key, [...(found.get(row.key) ?? []), pin.id]);
  }
  return found;
});

function fullName({ file, scope, name }: Pin): string {
  return `${file}\n${scope}\n${name}`;
}

export function togglePin(row: Row): void {
  const ids = pinned.value.get(row.key);
  void command("pins", { ids: ids ?? [row.cells[0].id], on: !ids });
}

// Pins that the browser holds move to their project when its panel is opened.
const offered = new Set<string>();
effect(() => {
  const waiting = browserPins.value.filter((key) => !offered.has(key));
  if (waiting.length === 0 || connection.value !== "live") return;
  const own = rows.value.filter((row) => waiting.includes(row.key));
  if (own.length === 0) return;
  const keys = own.map((row) => row.key);
  for (const key of keys) offered.add(key);
  void command("pins", { ids: own.map((row) => row.cells[0].id), on: true }).then((moved) => {
    if (moved) browserPins.value = browserPins.value.filter((key) => !keys.includes(key));
  });
});
