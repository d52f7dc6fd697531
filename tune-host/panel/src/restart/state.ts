import { computed, signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import { command } from "../state/commands";
import { afterEdits } from "../state/edits";
import { announce } from "../state/notice";
import { rows } from "../state/rows";
import { connection, revision, status } from "../state/session";
import { cells } from "../state/values";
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

/** Whether an edit, and not only the code, may be why a build has failed. */
export const waitsForBuild = computed(() => {
  // One signal for all values, which may be thousands.
  void revision.value;
  const values = cells.value.map((cell) => cell.reported.peek());
  return values.some((value) => value.waiting && value.effect === "rebuild");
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

export async function undoAndRestart(): Promise<void> {
  if (!isBusy.value && (await command("undo"))) await restart();
}
