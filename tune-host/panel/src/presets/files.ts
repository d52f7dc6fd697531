// Presets as files that go from one person to another.

import { command } from "../state/commands";
import { announce, counted } from "../state/notice";
import { changesOpen } from "../state/preferences";
import { isGuest } from "../state/role";
import { hasUnsentText } from "../text/unsent";
import { comparePresets, loadPreset } from "./commands";

/** A request has at most 4 MiB, and quoting makes a text longer. */
const MOST_BYTES = 3 * 1024 * 1024;

/** Saves the pending edits in the browser's downloads. */
export async function exportEdits(author: string, note: string): Promise<boolean> {
  if (await hasUnsentText(() => true)) return false;
  const answer = await command<{ text: string; values: number }>("presets/export", { note });
  if (!answer) return false;
  const link = document.createElement("a");
  // Sweden writes dates as ISO does, and this one is in the user's time zone.
  link.download = `${author} ${new Date().toLocaleDateString("sv")}.json`;
  link.href = URL.createObjectURL(new Blob([answer.text], { type: "application/json" }));
  link.click();
  const values = counted(answer.values, "value");
  announce(`Saved ${values} as “${link.download}” in your downloads. Send that file back.`);
  return true;
}

/** Saves each file as a preset. One is then loaded, and several are compared. */
export async function importFiles(files: readonly File[]): Promise<void> {
  const names = new Set<string>();
  for (const file of files) {
    const text = await textOf(file);
    if (text === undefined) return;
    const saved = await command<{ name: string }>("presets/import", { name: file.name, text });
    if (!saved) return;
    names.add(saved.name);
  }
  changesOpen.value = true;
  const [first, second] = names;
  if (second) await comparePresets([...names]);
  else if (first) await loadPreset(first);
}

async function textOf(file: File): Promise<string | undefined> {
  let reason = "it is over 3 MiB. Give it to `cargo tune preset load`.";
  try {
    if (file.size <= MOST_BYTES) {
      return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    }
  } catch {
    reason = "it is not a file of UTF-8 text.";
  }
  announce(`Cannot load ${file.name}: ${reason}`, "failed");
  return undefined;
}

/** Imports the files that are dropped on a document, until the returned function is called. */
export function listenForFiles(page: Document): () => void {
  const listeners = new AbortController();
  const onDrag = (event: DragEvent): void => {
    if (isGuest.value || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") void importFiles([...event.dataTransfer.files]);
  };
  page.addEventListener("dragover", onDrag, { signal: listeners.signal });
  page.addEventListener("drop", onDrag, { signal: listeners.signal });
  return () => listeners.abort();
}
