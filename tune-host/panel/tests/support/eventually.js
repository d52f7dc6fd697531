import { setTimeout } from "node:timers/promises";

/** Only a failing test waits this long, so it can allow for Apply's first compile on a busy machine. */
export const PATIENCE_MS = 60_000;

/** Repeats `check` until it stops throwing, and gives its result. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(15);
    }
  }
}
