// Text that a field shows and the program does not have.

import { effect } from "@preact/signals";
import { announce } from "../state/notice";
import { connection } from "../state/session";
import { afterDeliveries, deliver, setTyped, stateOfFiles, typedIn, unsent } from "../state/typing";
import type { Cell } from "../state/values";
import { sendText } from "./send";

/** Whether Apply would write one of these edits while its field shows other text. If so, it says why not. */
export async function hasUnsentText(isChosen: (cell: Cell) => boolean): Promise<boolean> {
  // The click on Apply may itself have sent text that is about to be refused.
  await afterDeliveries();
  const cell = unsent.value.find((one) => one.reported.value.state !== "source" && isChosen(one));
  const typed = cell?.typed.value;
  if (!cell || !typed) return false;
  setTyped(cell, { ...typed, waiting: true });
  const { name } = cell.reported.value;
  announce(`Nothing written: “${name}” has newer text. Send or discard it first.`, "failed");
  return true;
}

// What a broken file refused is sent when the file may have been mended.
effect(() => {
  if (connection.value !== "live") return;
  for (const cell of unsent.value) {
    const refusedAt = cell.typed.value?.refusedAt;
    const text = typedIn(cell);
    const isDue = refusedAt !== undefined && refusedAt !== stateOfFiles.value && !cell.gone.value;
    if (isDue && text !== null) deliver(cell, sendText(cell, text));
  }
});
