import { computed, effect } from "@preact/signals";
import { command } from "./commands";
import { browserPins } from "./preferences";
import { byRow, type Row, rows } from "./rows";
import { connection, pins } from "./session";

/** The keys of the pinned rows, each with the ids of the pins that lead to it. */
export const pinned = computed((): ReadonlyMap<string, string[]> => {
  const groups = byRow(pins.value, (pin) => pin.id);
  return new Map(groups.map(({ row, items }) => [row.key, items.map((pin) => pin.id)]));
});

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
