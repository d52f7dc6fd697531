// Templates as the runtime's `text/template.rs` reads them.

import type { Value } from "../api/types";
import { isFluent, renderFluent } from "./fluent";

/** Stands between the variants of a catalog's key. */
export const SEPARATOR = "\u001e";

export interface Piece {
  type: "plain" | "token" | "unknown" | "stray" | "broken";
  /** What the game shows for it. */
  text: string;
  /** The name of a token, known or not. */
  name?: string;
}

export function variantsOf(value: Value, plain: string): string[] {
  return value.catalog ? plain.split(SEPARATOR) : [plain];
}

/** Whether a catalog leaves this key to its fallback. */
export function lacksText({ literal }: Value): boolean {
  return literal === "" || literal === "null";
}

/** How a string of this value refers to a token. */
export function tokenFor(value: Value, name: string): string {
  return isFluent(value) ? `{ $${name} }` : `{${name}}`;
}

/** A template with one token in the place of another. */
export function withToken(value: Value, template: string, old: string, name: string): string {
  if (!isFluent(value)) return template.replaceAll(`{${old}}`, () => `{${name}}`);
  return template.replace(/\$([\w-]+)/g, (written, used) => (used === old ? `$${name}` : written));
}

/** With no tokens the game has not used the string yet, so no name is known to be wrong. */
export function piecesOf(value: Value, template: string): Piece[] {
  const tokens = value.text?.tokens ?? null;
  if (isFluent(value)) return fluentPieces(value.file, template, tokens);
  const values = new Map(tokens);
  return Array.from(template.matchAll(/\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g), (match): Piece => {
    const [text, name] = match;
    if (name !== undefined) {
      const value = tokens ? values.get(name) : text;
      return { type: value === undefined ? "unknown" : "token", text: value ?? text, name };
    }
    if (text === "{" || text === "}") return { type: "stray", text };
    return { type: "plain", text: /^[{}]/.test(text) ? text.charAt(0) : text };
  });
}

function fluentPieces(file: string, template: string, tokens: [string, string][] | null): Piece[] {
  const line = renderFluent(file, template, tokens ?? []);
  if (line === undefined) return [{ type: "broken", text: template }];
  return line.split(/(\{\$[\w-]+\})/).map((text, at): Piece => {
    if (at % 2 === 0) return { type: "plain", text };
    return { type: tokens ? "unknown" : "token", text, name: text.slice(2, -1) };
  });
}

export function isFault(piece: Piece): boolean {
  return piece.type !== "plain" && piece.type !== "token";
}

export function hasFault(value: Value, template: string): boolean {
  return piecesOf(value, template).some(isFault);
}

/** What the game would show for a template, with the tokens of the value's last use. */
export function rendered(value: Value, template: string): string {
  return piecesOf(value, template)
    .map((piece) => piece.text)
    .join("");
}

/** What the game has shown for a value, and what each of its variants would show. */
export function renderings(value: Value): string[] {
  const { text } = value;
  if (!text) return [];
  return [
    ...text.lines,
    ...variantsOf(value, value.value).map((variant) => rendered(value, variant)),
  ];
}

/** The name that is the fewest typing slips from `typed`, if any is close. */
export function nearest(typed: string, names: string[]): string | undefined {
  const slips = (name: string): number =>
    distance(typed.slice(0, 64).toLowerCase(), name.toLowerCase());
  const close = names.filter((name) => slips(name) <= Math.max(2, typed.length / 3));
  return close.sort((a, b) => slips(a) - slips(b))[0];
}

/** Levenshtein's. */
function distance(left: string, right: string): number {
  let above = Array.from({ length: right.length + 1 }, (_, column) => column);
  for (let done = 0; done < left.length; done++) {
    const row = [done + 1];
    for (let at = 0; at < right.length; at++) {
      const replaced = (above[at] ?? 0) + Number(left[done] !== right[at]);
      row.push(Math.min(replaced, (row[at] ?? 0) + 1, (above[at + 1] ?? 0) + 1));
    }
    above = row;
  }
  return above[right.length] ?? 0;
}

/** A plain form for reading, with a visible mark between a catalog's variants. */
export function readable(plain: string): string {
  return plain.replaceAll(SEPARATOR, " | ");
}
