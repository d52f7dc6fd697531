// Fluent messages, whose tokens are written `{ $name }`.

import { computed, signal } from "@preact/signals";
import type { Value } from "../api/types";
import { type Cell, cells, shown } from "../state/values";

/** The id of the message that is being written. */
const DRAFT = "tune-draft";

export function isFluent({ catalog, file }: Value): boolean {
  return catalog === true && /\.ftl$/i.test(file);
}

/** The texts of each message and term, by its file and its id. */
const entries = computed(() => {
  const byId = new Map<string, Cell[]>();
  for (const cell of cells.value.filter((cell) => isFluent(cell.reported.peek()))) {
    const { file, name } = cell.reported.peek();
    const id = `${file}:${name.split(".")[0]}`;
    byId.set(id, [...(byId.get(id) ?? []), cell]);
  }
  return byId;
});

const library = signal<typeof import("./fluent-bundle.js") | null>(null);

/** Until this has run, selectors and terms are shown as they are written. */
export async function loadFluent(): Promise<void> {
  library.value = await import("./fluent-bundle.js").catch(() => null);
}

/** What the game would show, with `{$name}` for a token that it lacks. `undefined` if it is not Fluent. */
export function renderFluent(
  file: string,
  template: string,
  tokens: [string, string][],
): string | undefined {
  if (template.trim() === "") return "";
  if (library.value) {
    const source = `${DRAFT} = ${indented(template)}\n${mentioned(file, template)}`;
    return library.value.format(file, source, DRAFT, tokens);
  }
  const values = new Map(tokens);
  return template.replace(/\{\s*\$([\w-]+)\s*\}/g, (_, name) => values.get(name) ?? `{$${name}}`);
}

/** Below its key a text keeps the indent of its later lines, but cannot start with these marks. */
function indented(text: string): string {
  return (/^\s*[[*.]/.test(text) ? text : `\n${text}`).replaceAll("\n", "\n    ");
}

/** The source of the messages and terms that a text may refer to, and of those that they do. */
function mentioned(file: string, template: string): string {
  const idsIn = (text: string): string[] =>
    Array.from(text.matchAll(/\{\s*(-?[a-z][\w-]*)/gi), (match) => match[1] ?? "");
  const ids = new Set(idsIn(template));
  let source = "";
  for (const id of ids) {
    const written = entries.value.get(`${file}:${id}`)?.filter((cell) => shown(cell) !== "") ?? [];
    if (written.length > 0) source += `\n${id} =`;
    for (const cell of written) {
      const attribute = cell.reported.peek().name.split(".")[1];
      source += `${attribute ? `\n    .${attribute} =` : ""} ${indented(shown(cell))}`;
      for (const next of idsIn(shown(cell))) ids.add(next);
    }
  }
  return source;
}
