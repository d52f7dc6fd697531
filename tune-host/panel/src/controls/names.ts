import type { Value } from "../api/types";

/** More names than this are hard to take in at a glance. */
const MOST_AT_A_GLANCE = 12;

/** Whether its names get a list to search: those of a palette, or many variants. */
export function hasNameList({ choices = [], swatches }: Value): boolean {
  return swatches !== undefined || choices.length > MOST_AT_A_GLANCE;
}

/** Its type, for a person to read. The API counts a named colour as an enum. */
export function typeOf({ type, swatches }: Value): string | null {
  return swatches ? "named colour" : type;
}

/** The names that have every word of `query`. Case and underscores do not count. */
export function namesWith(names: readonly string[], query: string): string[] {
  const words = query.split(/\s+/).map(folded);
  return names.filter((name) => words.every((word) => folded(name).includes(word)));
}

/** The name that `query` spells out in full, so that `red` is not taken for `DARK_RED`. */
export function nameSpelled(names: readonly string[], query: string): string | undefined {
  return names.find((name) => folded(name) === folded(query));
}

function folded(text: string): string {
  return text.toLowerCase().replace(/[\s_]/g, "");
}
