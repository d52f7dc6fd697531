import { computed, signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Suspect } from "../api/types";
import { command } from "../state/commands";
import { afterEdits } from "../state/edits";
import { announce } from "../state/notice";
import { rows } from "../state/rows";
import { connection, status } from "../state/session";
import { waitingIds } from "../state/waiting";

/** `null` unless some program can be restarted. */
export const restartStatus = computed(() =>
  connection.value === "live" ? status.value.restart : null,
);

// Every event brings a new status. These change only when their own field does.
export const canRestart = computed(() => restartStatus.value !== null);
export const hasCrashed = computed(() => Boolean(restartStatus.value?.crash));

const isAsking = signal(false);
export const isBusy = computed(
  () => isAsking.value || (restartStatus.value?.activity ?? "idle") !== "idle",
);

/** How many rows have an edit that some use has not read. */
export const waiting = computed(() => {
  const ids = waitingIds.value;
  return rows.value.filter((row) => row.cells.some((cell) => ids.has(cell.id))).length;
});

/** Restarts the programs that wait, or all if none does. */
export function restart(): Promise<void> {
  return ask({});
}

export function restartOnly(program: string): Promise<void> {
  return ask({ program });
}

/** Spares each program that may yet read its edits. */
export function restartIfNeeded(): Promise<void> {
  return ask({ ifNeeded: true });
}

async function ask(body: { program?: string; ifNeeded?: true }): Promise<void> {
  if (!canRestart.value || isBusy.value) return;
  isAsking.value = true;
  try {
    // The edits so far go first. Later ones are not held up, since a build can take minutes.
    await afterEdits(async () => {});
    await call("restart", body, null);
  } catch (error) {
    // A banner shows a failed build.
    if (!reasonOf(error).startsWith("the build failed")) announce(reasonOf(error), "failed");
  } finally {
    isAsking.value = false;
  }
}

export async function switchSuspects(suspects: readonly Suspect[], on: boolean): Promise<boolean> {
  const ids = suspects.map((suspect) => suspect.id);
  return (await command("suspects", { ids, on })) !== undefined;
}

/** Starts again with the values that last ran. */
export async function goBack(): Promise<void> {
  const suspects = restartStatus.value?.suspects ?? [];
  if (!isBusy.value && (await switchSuspects(suspects, false))) await restart();
}
