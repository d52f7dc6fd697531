import { call, reasonOf } from "../api/client";
import { afterEdits } from "./edits";
import { announce } from "./notice";
import { capturedOnly, running } from "./session";
import { cells as allCells, type Cell } from "./values";

/** The host stops comparing after 3 s, in case the page has gone. */
const COMPARE_RENEWAL_MS = 1000;
let compareTimer: number | undefined;

/** Resolves to the answer, or to nothing once the user has been told why not. */
export async function command<Answer = object>(
  path: string,
  body = {},
): Promise<Answer | undefined> {
  try {
    return await afterEdits(() => call<Answer>(path, body));
  } catch (error) {
    announce(reasonOf(error), "failed");
    return undefined;
  }
}

/** Puts a conflict, or an edit that was set aside, in force. It writes no source. */
export function accept(cell: Cell): void {
  void command("accept", { ids: [cell.id] });
}

/** A refusal is about the value that a command is going to replace. */
export function forgetRefusals(cells: readonly Cell[] = allCells.value): void {
  for (const cell of cells) cell.error.value = null;
}

/** Drops the edits of these values, or all edits. */
export function reset(cells?: readonly Cell[]): void {
  forgetRefusals(cells);
  void command("reset", { ids: cells?.map((cell) => cell.id) });
}

export function undo(): void {
  forgetRefusals();
  void command("undo");
}

export function redo(): void {
  forgetRefusals();
  void command("redo");
}

export function bypass(cells: readonly Cell[], on: boolean): void {
  void command("bypass", { ids: cells.map((cell) => cell.id), on });
}

export function compare(on: boolean): void {
  if (on === (compareTimer !== undefined) || (on && !running.value)) return;
  // A key that is held or let go while the program stops has nothing to complain of.
  const send = (): void => void afterEdits(() => call("compare", { on })).catch(() => undefined);
  clearInterval(compareTimer);
  compareTimer = on ? setInterval(send, COMPARE_RENEWAL_MS) : undefined;
  send();
}

export async function capture(on: boolean): Promise<void> {
  if (!running.value) return;
  // Stop shows the findings even if the filters were cleared, or another tab started the capture.
  if (!on) capturedOnly.value = true;
  if ((await command("capture", { on })) && on) capturedOnly.value = true;
}
