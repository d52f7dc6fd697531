import { signal } from "@preact/signals";
import type { Value } from "../api/types";
import { Rational } from "../numbers/rational";
import { clamp } from "../numbers/scale";
import type { Axis } from "./axis";

const VECTOR_CALL = /vec|point|pos|size|offset|translat|scale|xy/i;
const TUPLE_OR_ARRAY = /(![([{]|=)\s*[([]\s*-?\d[\w.]*\s*,/;
/** Linked floats keep this many digits, so that a third does not fill the field. */
const LINKED_DIGITS = 5;

/** Keys of the rows whose fields keep their proportions. */
export const linked = signal<readonly string[]>([]);

export function isNumber({ kind }: Value): boolean {
  return kind === "int" || kind === "float";
}

/** Whether these are the components of a vector, and not just numbers in one expression. */
export function isVector(values: readonly Value[]): boolean {
  const [first] = values;
  if (!first?.row || values.length < 2 || values.length > 4 || !values.every(isNumber))
    return false;
  const { part, call } = first.row;
  return part === "x" || (call ? VECTOR_CALL.test(call) : TUPLE_OR_ARRAY.test(first.code));
}

/** `moved`, made to take the other axes along in their present proportions. */
export function link(moved: Axis, axes: readonly Axis[]): Axis {
  if (moved.number.sign === 0) return moved;
  const assign: Axis["assign"] = (next) =>
    axes.flatMap((axis) => {
      if (axis === moved) return moved.assign(next);
      const exact = axis.number.times(next).over(moved.number);
      const short = exact.snapped(Rational.tenTo(exact.magnitude() + 1 - LINKED_DIGITS));
      return axis.assign(clamp(axis.scale, axis.scale.integer ? exact : short));
    });
  return { ...moved, assign };
}
