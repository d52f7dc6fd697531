import { beginGesture, type Gesture, type Outcome } from "../state/edits";
import { setTyped } from "../state/typing";
import type { Cell } from "../state/values";
import { withLineEndsOf } from "./line-ends";
import { SEPARATOR, variantsOf } from "./template";

/** Sets a string to what was typed, less the variants that were left empty. */
export async function sendText(
  cell: Cell,
  typed: string,
  gesture: Gesture = beginGesture(),
): Promise<Outcome> {
  const value = cell.reported.peek();
  // The file may have an empty variant on purpose, for a line that is sometimes not said.
  let blanks = value.source && variantsOf(value, value.source).includes("") ? 1 : 0;
  const variants = variantsOf(value, typed).filter((variant) => variant !== "" || blanks-- > 0);
  const plain = withLineEndsOf(value.source, variants.join(SEPARATOR));
  const outcome = await gesture.set([[cell, plain]]);
  // What was typed meanwhile builds on this text, and must not take its failure for a newer change.
  const later = cell.typed.peek();
  if (outcome !== "accepted" && later?.base === plain)
    setTyped(cell, { ...later, base: value.value });
  return outcome;
}
