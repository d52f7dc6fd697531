import type { Value } from "../api/types";

/** The colour of a named colour's plain form, which is a name of its palette or hex already. */
export function swatchOf({ choices, swatches }: Value, plain: string): string | undefined {
  if (!swatches) return undefined;
  return /^#[\da-f]{6,8}$/i.test(plain) ? plain : swatches[choices?.indexOf(plain) ?? -1];
}
