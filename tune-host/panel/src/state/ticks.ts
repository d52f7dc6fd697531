import { computed, signal } from "@preact/signals";
import { command } from "./commands";
import { type Cell, changed } from "./values";

/** The ticks that the user has just set, until the host has them. */
const onTheWay = signal<ReadonlyMap<Cell, boolean>>(new Map());
/** How long such a tick waits for the stream, which skips it if another tab followed. */
const ECHO_MS = 1000;

export function isTicked(cell: Cell): boolean {
  return onTheWay.value.get(cell) ?? !cell.reported.value.unticked;
}

/** Sets the tick of one row's edits. */
export async function tick(cells: readonly Cell[], on: boolean): Promise<void> {
  onTheWay.value = new Map([...onTheWay.value, ...cells.map((cell) => [cell, on] as const)]);
  const isStored = await command("tick", { ids: cells.map((cell) => cell.id), on });
  const isEchoed = (): boolean => cells.every((cell) => !cell.reported.peek().unticked === on);
  const deadline = performance.now() + ECHO_MS;
  while (isStored && !isEchoed() && performance.now() < deadline) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const others = [...onTheWay.value].filter(([cell, is]) => !cells.includes(cell) || is !== on);
  onTheWay.value = new Map(others);
}

/** The edits that have a tick to set: all but conflicts and those that were set aside. */
export const writable = computed(() =>
  [...changed.value].filter((cell) => cell.reported.peek().state === "edited"),
);

export const ticked = computed(() => writable.value.filter(isTicked));
