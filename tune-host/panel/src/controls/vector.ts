import type { Value } from "../api/types";
import { Rational } from "../numbers/rational";
import { clamp } from "../numbers/scale";
import { keptInTab } from "../state/preferences";
import type { Cell } from "../state/values";
import type { Axis } from "./axis";

const VECTOR_CALL = /vec|point|pos|size|offset|translat|scale|xy/i;
const TUPLE_OR_ARRAY = /(![([{]|=)\s*[([]\s*-?\d[\w.]*\s*,/;
/** Linked floats keep this many digits, so that a third does not fill the field. */
const LINKED_DIGITS = 5;

/** Keys of the rows whose fields keep their proportions. */
export const linked = keptInTab<readonly string[]>("linked", []);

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

/** For each linked field: its share of the proportions, and the number that the link last gave it. */
const shares = new WeakMap<Cell, { share: Rational; given: number }>();

/** Zero, rounding and limits all lose the proportions, so they are remembered until something else changes a field. */
export function proportionsOf(axes: readonly Axis[]): { axis: Axis; share: Rational }[] {
  const isZero = axes.every(({ number }) => number.sign === 0);
  const isAsGiven = axes.every(({ cell, number }) => shares.get(cell)?.given === number.toNumber());
  return axes.map((axis) => {
    const remembered = isZero || isAsGiven ? shares.get(axis.cell)?.share : undefined;
    return { axis, share: remembered ?? axis.number };
  });
}

/** `moved`, made to take the other axes along. */
export function link(moved: Axis, axes: readonly Axis[]): Axis {
  const proportions = proportionsOf(axes);
  const own = proportions.find(({ axis }) => axis.cell === moved.cell)?.share;
  if (!own?.sign) return moved;
  const assign: Axis["assign"] = (next) =>
    proportions.flatMap(({ axis, share }) => {
      const exact = share.times(next).over(own);
      const short = exact.snapped(Rational.tenTo(exact.magnitude() + 1 - LINKED_DIGITS));
      const limited = clamp(axis.scale, axis.scale.integer ? exact : short);
      const assignments = axis.assign(axis.cell === moved.cell ? next : limited);
      shares.set(axis.cell, { share, given: Number(assignments[0]?.[1]) });
      return assignments;
    });
  return { ...moved, assign };
}
