import { signal } from "@preact/signals";
import type { Comparison, LoadedPreset } from "../api/types";
import { command, forgetRefusals } from "../state/commands";
import { announce, counted } from "../state/notice";
import { changesOpen } from "../state/preferences";

/** The presets that are shown side by side. */
export const comparison = signal<Comparison | null>(null);

export async function savePreset(name: string): Promise<boolean> {
  const saved = await command<{ name: string }>("presets/save", { name });
  if (saved) announce(`Saved the preset “${saved.name}”.`);
  return saved !== undefined;
}

export function leftOut(values: readonly string[]): string {
  return `Left out, since they are not listed here: ${values.join(", ")}`;
}

export async function loadPreset(name: string): Promise<void> {
  forgetRefusals();
  const answer = await command<LoadedPreset>("presets/load", { name });
  if (!answer) return;
  const { conflicts, refused, kept, note } = answer;
  const remarks = [
    note && `Its note: ${note}`,
    kept && `Your own edits are saved as the preset “${kept}”.`,
    refused && leftOut(refused),
  ].filter(Boolean);
  const loaded = `Loaded “${name}”${conflicts ? ` with ${counted(conflicts, "conflict")}` : ""}.`;
  if (conflicts) changesOpen.value = true;
  announce([loaded, ...remarks].join("\n"), remarks.length > 0 ? "noted" : "done");
}

export function deletePreset(name: string): void {
  void command("presets/delete", { name });
}

export async function comparePresets(names: readonly string[]): Promise<void> {
  comparison.value = (await command<Comparison>("presets/compare", { names })) ?? null;
}
