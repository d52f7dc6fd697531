// Fluent messages, whose tokens are written `{ $name }`.

import type { Value } from "../api/types";

export function isFluent({ catalog, file }: Value): boolean {
  return catalog === true && /\.ftl$/i.test(file);
}

/** A message with its tokens filled in, and `{$name}` for one that the game lacks. The rest stays as written. */
export function renderFluent(template: string, tokens: [string, string][]): string {
  const values = new Map(tokens);
  return template.replace(/\{\s*\$([\w-]+)\s*\}/g, (_, name) => values.get(name) ?? `{$${name}}`);
}
