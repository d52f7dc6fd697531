import { type Signal, signal } from "@preact/signals";

/**
 * A signal that the browser keeps across reloads. Tabs share what is in `localStorage`, and each
 * has its own `sessionStorage`.
 */
export function remembered<Type>(
  name: string,
  initial: Type,
  storage: "localStorage" | "sessionStorage" = "localStorage",
): Signal<Type> {
  const key = `tune.1.${name}`;
  const load = (): Type => {
    try {
      const stored = JSON.parse(window[storage].getItem(key) ?? "null");
      return stored?.constructor === initial?.constructor ? stored : initial;
    } catch {
      return initial;
    }
  };
  const preference = signal(load());
  preference.subscribe((value) => {
    try {
      window[storage].setItem(key, JSON.stringify(value));
    } catch {
      // With storage blocked, the preference lasts as long as the page.
    }
  });
  addEventListener("storage", (event) => {
    if (event.key === key) preference.value = load();
  });
  return preference;
}

/** A signal that outlasts a reload of this tab. */
export function keptInTab<Type>(name: string, initial: Type): Signal<Type> {
  return remembered(name, initial, "sessionStorage");
}

export const theme = remembered<string>("theme", "system");
export const editor = remembered<string>("editor", "vscode");
export const changesOpen = remembered<boolean>("changesOpen", true);
export const codeBeside = remembered<boolean>("codeBeside", true);
export const plotsOpen = remembered<boolean>("plotsOpen", true);
/** The time of the last call of `edit_text` that a tab has followed. */
export const lastAsked = remembered<number>("lastAsked", 0);
/** Keys of rows that an earlier version pinned, in any project. */
export const browserPins = remembered<readonly string[]>("pins", []);
/** Keys of sections. */
export const collapsed = remembered<readonly string[]>("collapsed", []);

export function toggle(keys: Signal<readonly string[]>, key: string): void {
  const others = keys.value.filter((other) => other !== key);
  keys.value = others.length < keys.value.length ? others : [...others, key];
}
