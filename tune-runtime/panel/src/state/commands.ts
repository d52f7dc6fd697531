import { call, reasonOf } from "../api/client";
import type { Value } from "../api/types";
import { afterEdits } from "./edits";
import { announce, counted } from "./notice";
import { changesOpen } from "./preferences";
import type { Cell } from "./values";
import { capturedOnly } from "./view";

/** The program stops comparing after 3 s, in case the page has gone. */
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

/** Writes the edits with these ids into the source, or all of them. */
export async function apply(ids?: string[], force?: true): Promise<void> {
  const answer = await command<{ applied: number; conflicts: Value[] }>("apply", { ids, force });
  if (!answer) return;
  const { applied, conflicts } = answer;
  const wrote = applied ? `Wrote ${counted(applied, "value")} to the source.` : "Nothing written.";
  if (conflicts.length === 0) {
    announce(wrote);
  } else {
    announce(`${wrote} ${counted(conflicts.length, "conflict")} left to settle.`);
    changesOpen.value = true;
  }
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
  if (on === (compareTimer !== undefined)) return;
  const send = (): void => void command("compare", { on });
  clearInterval(compareTimer);
  compareTimer = on ? setInterval(send, COMPARE_RENEWAL_MS) : undefined;
  send();
}

export async function capture(on: boolean): Promise<void> {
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
