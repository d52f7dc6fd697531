// The games that have Bevy's plugin: their time, their set-up systems, and the keys in their windows.

import { computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import type { Game, SetUp } from "../api/types";
import { axisOf, focusedNumber } from "../controls/axis";
import { stepAt } from "../numbers/scale";
import { command } from "../state/commands";
import { announce, dismiss, notice } from "../state/notice";
import { usedRow } from "../state/places";
import { isAtWork, status } from "../state/session";
import type { Cell } from "../state/values";

export const games = computed((): Game[] => (isAtWork.value ? status.value.games : []));
const hasGame = computed(() => games.value.length > 0);

/** It stays on, so that the list keeps still while a game restarts. */
export const hasHadGame = signal(false);

/** With no `game`, all that run get it. */
export function order(name: string, number?: number, game?: Game): void {
  if (hasGame.value) void command("game", { order: name, number, process: game?.process });
}

const problem = computed(() => {
  const all = games.value.flatMap((game): SetUp[] => game.setUps);
  return all.flatMap((it) => (it.problem ? [`${it.name}: ${it.note}`] : [])).join(" ");
});

const selection = computed(() => {
  const isNumber = (cell: Cell): boolean => ["int", "float"].includes(cell.reported.value.kind);
  const numbers = usedRow.value?.cells.filter(isNumber) ?? [];
  const cell = numbers.find((it) => it === focusedNumber.value) ?? numbers[0];
  if (!cell || !hasGame.value) return "";
  const { scale, number } = axisOf(cell);
  // As text, so that an equal one is no news.
  return JSON.stringify({ id: cell.id, step: String(stepAt(scale, number, 1).toNumber()) });
});

/** Tells the user of problems, and the host of the number that the keys in a game's window step. */
export function followGames(): void {
  effect(() => {
    if (hasGame.value) hasHadGame.value = true;
  });
  effect(() => {
    const text = problem.value;
    if (text) announce(text, "noted");
    return () => void (notice.peek()?.text === text && dismiss());
  });
  effect(() => {
    if (selection.value) call("select", JSON.parse(selection.value)).catch(() => undefined);
  });
}
