import { signal } from "@preact/signals";

/** A host that takes longer than this is held up, as in a debugger. */
const PROMPT_MS = 1500;

let last: Promise<unknown> = Promise.resolve();

/** Whether a request has been waiting for a while. It is still going to be carried out. */
export const isHeldUp = signal(false);

/** Runs requests one at a time, so that Apply or Undo never overtakes the edit before it. */
export function enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
  const result = last.then(async () => {
    const timer = setTimeout(() => (isHeldUp.value = true), PROMPT_MS);
    try {
      return await job();
    } finally {
      clearTimeout(timer);
      isHeldUp.value = false;
    }
  });
  last = result.catch(() => undefined);
  return result;
}
