import { signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Applied } from "../api/types";
import { hasUnsentText } from "../text/unsent";
import { afterEdits } from "./edits";
import { announce, counted, dismiss } from "./notice";
import { changesOpen } from "./preferences";
import { isTicked, ticked } from "./ticks";
import { type Cell, cells, changed } from "./values";

/** An Apply that takes longer than this is waiting for the compiler. */
const INSTANT_MS = 500;

export const applying = signal<"no" | "writing" | "checking">("no");

/** Writes the ticked edits, and no edit that the page does not show. */
export async function applyTicked(): Promise<void> {
  if (await hasUnsentText(isTicked)) return;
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
  if (ids.length === 0 && changed.value.size === 0) return;
  dismiss();
  applying.value = "writing";
  try {
    const answer = await send({ ids, force });
    report(answer, answer.conflicts.length + passedOver.length);
  } catch (error) {
    announce(reasonOf(error), "failed");
  } finally {
    applying.value = "no";
  }
}

/** Later edits wait for a quick Apply, but not for the compiler: tuning goes on while it checks. */
async function send(body: object): Promise<Applied> {
  const { answer } = await afterEdits(async () => {
    // The compiler may take minutes, so there is no time limit.
    const answer = call<Applied>("apply", body, null);
    const delay = new Promise((resolve) => setTimeout(resolve, INSTANT_MS, "slow"));
    if ((await Promise.race([answer, delay])) === "slow") applying.value = "checking";
    return { answer };
  });
  return answer;
}

function report({ applied, files, notes = [], failures = [] }: Applied, conflicts: number): void {
  const where = failures.length > 0 ? files.join(", ") : "the source";
  let text = applied ? `Wrote ${counted(applied, "value")} to ${where}.` : "Nothing written.";
  if (conflicts > 0) {
    text += ` ${counted(conflicts, "conflict")} left to settle.`;
    changesOpen.value = true;
  }
  const isPlain = applied > 0 && conflicts === 0 && notes.length === 0;
  const tone = failures.length > 0 ? "failed" : isPlain ? "done" : "noted";
  announce([text, ...failures, ...notes].join("\n"), tone);
}
