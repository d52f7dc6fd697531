import { computed, effect, signal } from "@preact/signals";
import { call, reasonOf } from "../api/client";
import type { Listing } from "../api/types";
import { rowsByFile, shownFile } from "../state/places";
import { connection, status } from "../state/session";

/** The file on show. It stays as it was last seen while the host cannot give it. */
export const listing = signal<Listing | null>(null);
const failure = signal<{ file: string; reason: string } | null>(null);
/** Why the host cannot give the chosen file. An outage has its own banner. */
export const listingError = computed(() => {
  const isCurrent = failure.value?.file === shownFile.value && connection.value === "live";
  return isCurrent ? failure.value?.reason : undefined;
});

const saves = computed(() => status.value.saves);

/** A file is asked for by the id of any value in it. */
const anyId = computed(() => {
  const cells = rowsByFile.value.get(shownFile.value)?.map((row) => row.cells[0]);
  return cells?.find((cell) => !cell.gone.peek())?.id;
});

/** Keeps the listing in step with the chosen file and its saves, until the result is called. */
export function followListing(): () => void {
  return effect(() => {
    const [id, file] = [anyId.value, shownFile.value];
    void saves.value;
    if (id === undefined || connection.value !== "live") return undefined;
    const stop = new AbortController();
    const known = listing.peek()?.file === file ? listing.peek()?.version : undefined;
    call<Listing | Pick<Listing, "version">>("source", { id, known }, stop.signal).then(
      (answer) => {
        if (stop.signal.aborted) return;
        failure.value = null;
        if ("text" in answer) listing.value = answer;
      },
      (error) => {
        if (!stop.signal.aborted) failure.value = { file, reason: reasonOf(error) };
      },
    );
    return () => stop.abort();
  });
}
