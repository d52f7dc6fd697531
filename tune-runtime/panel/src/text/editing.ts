import { computed, effect, signal } from "@preact/signals";
import { lastAsked } from "../state/preferences";
import { status } from "../state/session";
import { cells } from "../state/values";
import { changedOnly, search } from "../state/view";

/** The id of the string that the editor shows in place of the list. */
export const editingId = signal<string | null>(null);

export const editing = computed(() => {
  const id = editingId.value;
  return id === null ? undefined : cells.value.find((cell) => cell.id === id);
});

// Every open tab follows a call of `edit_text`, and a tab that is opened later only if none did.
let followed = lastAsked.peek();
effect(() => {
  const asked = status.value.editing;
  if (!asked || asked.time === followed) return;
  followed = lastAsked.value = asked.time;
  editingId.value = asked.id;
});

// Whoever filters the list wants to see it.
for (const filter of [search, changedOnly]) {
  filter.subscribe(() => {
    editingId.value = null;
  });
}
