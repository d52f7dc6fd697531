let last: Promise<unknown> = Promise.resolve();

/** Runs requests one at a time, so that Apply or Undo never overtakes the edit before it. */
export function enqueue<Result>(job: () => Promise<Result>): Promise<Result> {
  const result = last.then(job);
  last = result.catch(() => undefined);
  return result;
}
