import { call, reasonOf } from "../api/client";
import { afterEdits } from "./edits";
import { announce, counted } from "./notice";
import { capturedOnly, running } from "./session";
import type { Cell } from "./values";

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

/** Drops the edits of these values, or all edits. */
export function reset(cells?: readonly Cell[]): void {
  for (const cell of cells ?? []) cell.error.value = null;
  void command("reset", { ids: cells?.map((cell) => cell.id) });
}

export function undo(): void {
  void command("undo");
}

export function redo(): void {
  void command("redo");
}

export function bypass(cells: readonly Cell[], on: boolean): void {
  void command("bypass", { ids: cells.map((cell) => cell.id), on });
}

export function compare(on: boolean): void {
  if (on === (compareTimer !== undefined) || (on && !running.value)) return;
  const send = (): void => void command("compare", { on });
  clearInterval(compareTimer);
  compareTimer = on ? setInterval(send, COMPARE_RENEWAL_MS) : undefined;
  send();
}

export async function capture(on: boolean): Promise<void> {
  if (!running.value) return;
  if ((await command("capture", { on })) && on) capturedOnly.value = true;
}

export async function savePreset(name: string): Promise<boolean> {
  const saved = (await command("presets/save", { name })) !== undefined;
  if (saved) announce(`Saved the preset “${name}”.`);
  return saved;
}

export async function loadPreset(name: string): Promise<void> {
  const answer = await command<{ conflicts: number }>("presets/load", { name });
  if (answer?.conflicts)
    announce(`Loaded “${name}” with ${counted(answer.conflicts, "conflict")}.`);
}

export function deletePreset(name: string): void {
  void command("presets/delete", { name });
}
