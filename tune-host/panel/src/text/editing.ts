import { computed, effect } from "@preact/signals";
import { keptInTab, lastAsked } from "../state/preferences";
import { status } from "../state/session";
import { lastMove } from "../state/typing";
import { cells } from "../state/values";
import { changedOnly, search } from "../state/view";

/** The id of the string that the editor shows in place of the list, or nothing. */
export const editingId = keptInTab<string>("editing", "");

export const editing = computed(() => {
  const id = editingId.value;
  return id === "" ? undefined : cells.value.find((cell) => cell.id === id);
});

// Every open tab follows a call of `edit_text`, and a tab that is opened later only if none did.
let followed = lastAsked.peek();
effect(() => {
  const asked = status.value.editing;
  if (!asked || asked.time === followed) return;
  followed = lastAsked.value = asked.time;
  editingId.value = asked.id;
});

lastMove.subscribe((move) => {
  if (move?.from === editingId.value) editingId.value = move.to;
});

// Whoever filters the list wants to see it.
const filters = computed(() => `${changedOnly.value} ${search.value}`);
let lastFilters = filters.peek();
filters.subscribe((now) => {
  if (now !== lastFilters) editingId.value = "";
  lastFilters = now;
});
