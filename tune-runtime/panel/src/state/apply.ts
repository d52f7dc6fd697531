import { signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Applied } from "../api/types";
import { afterEdits } from "./edits";
import { announce, counted, dismiss } from "./notice";
import { changesOpen } from "./preferences";
import { isTicked, ticked } from "./ticks";
import { type Cell, cells, changed } from "./values";

/** An Apply that takes longer than this is waiting for the compiler. */
const INSTANT_MS = 500;

export const applying = signal<"no" | "writing" | "checking">("no");

/** Writes the ticked edits, and no edit that the page does not show. */
export function applyTicked(): Promise<void> {
  // The click on Apply may itself have ended the typing of a value.
  const onTheWay = cells.value.filter((cell) => cell.draft.value !== null && isTicked(cell));
  return apply(new Set([...ticked.value, ...onTheWay]));
}

export function force(cell: Cell): Promise<void> {
  return apply(new Set([cell]), true);
}

async function apply(chosen: ReadonlySet<Cell>, force?: true): Promise<void> {
  if (applying.value !== "no") return;
  const ids = [...chosen].map((cell) => cell.id);
  const passedOver = [...changed.value].filter(
    (cell) => cell.reported.value.state === "conflict" && !chosen.has(cell),
  );
  dismiss();
  applying.value = "writing";
  const timer = setTimeout(() => (applying.value = "checking"), INSTANT_MS);
  try {
    // The compiler may take minutes, so there is no time limit.
    const answer = await afterEdits(() => call<Applied>("apply", { ids, force }, null));
    report(answer, answer.conflicts.length + passedOver.length);
  } catch (error) {
    announce(reasonOf(error), "failed");
  } finally {
    clearTimeout(timer);
    applying.value = "no";
  }
}

function report({ applied, notes = [], failures = [] }: Applied, conflicts: number): void {
  let text = applied ? `Wrote ${counted(applied, "value")} to the source.` : "Nothing written.";
  if (conflicts > 0) {
    text += ` ${counted(conflicts, "conflict")} left to settle.`;
    changesOpen.value = true;
  }
  const tone = failures.length > 0 ? "failed" : notes.length > 0 ? "noted" : "done";
  announce([text, ...failures, ...notes].join("\n"), tone);
}
