// Held text has all the variants of a key, though the writer changed only some.

/**
 * `now`, with the changes that `typed` made to `base`. Where both changed a variant the writer's
 * wins, since no update replaces typed text.
 */
export function rebased(base: string[], typed: string[], now: string[]): string[] {
  // Typed text comes back from the program without its empty variants, and with the file's line ends.
  const asSent = (variants: string[]): string =>
    JSON.stringify(variants.filter(Boolean).map((text) => text.replaceAll("\r\n", "\n")));
  if (asSent(now) === asSent(typed)) return typed;

  const [typedOrigins, nowOrigins] = [originsOf(base, typed), originsOf(base, now)];
  const merged = now.flatMap((text, at) => {
    const origin = nowOrigins[at] ?? -1;
    if (origin < 0) return text;
    const own = typed[typedOrigins.indexOf(origin)];
    if (own === undefined) return text === base[origin] ? [] : text;
    return own === base[origin] ? text : own;
  });
  const added = now.filter((_, at) => nowOrigins[at] === -1);
  typed.forEach((text, at) => {
    const origin = typedOrigins[at] ?? -1;
    const isMissing =
      origin < 0 ? !added.includes(text) : text !== base[origin] && !nowOrigins.includes(origin);
    if (isMissing) merged.splice(at, 0, text);
  });
  return merged.length > 0 ? merged : typed;
}

/** For each variant, the index of the one that it was, or -1. The host's `variants.rs` pairs them alike. */
function originsOf(base: string[], changed: string[]): number[] {
  const free = new Set(base.keys());
  const same = changed.map((text) => {
    const origin = base.findIndex((old, at) => old === text && free.has(at));
    free.delete(origin);
    return origin;
  });
  let next = 0;
  return same.map((found) => {
    const origin = found < 0 && free.delete(next) ? next : found;
    if (origin >= 0) next = origin + 1;
    return origin;
  });
}
