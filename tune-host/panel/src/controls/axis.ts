import { signal } from "@preact/signals";
import { toPlain } from "../numbers/format";
import { Rational } from "../numbers/rational";
import { type Scale, type Span, scaleOf, stretch } from "../numbers/scale";
import type { Assignment } from "../state/edits";
import { type Cell, shown } from "../state/values";

/** A number as its controls see it. */
export interface Axis {
  readonly cell: Cell;
  readonly scale: Scale;
  readonly span: Span;
  readonly number: Rational;
  /** The edits that set it: its own, and those of the fields linked to it. */
  assign(number: Rational): Assignment[];
}

/** The number under the pointer, while it is scrubbed or slid. */
export const dragged = signal<Cell | null>(null);

/** The number whose field last had the focus. A row may have several. */
export const focusedNumber = signal<Cell | null>(null);

const known = new WeakMap<Cell, { basis: string; scale: Scale; span: Span }>();

/** The span grows with the number and keeps its size, until the value is the source's again. */
export function axisOf(cell: Cell): Axis {
  const value = cell.reported.value;
  const { type, literal, source, min, max, maxExcluded, step, log } = value;
  const basis = [type, literal, source, min, max, maxExcluded, step, log].join();
  const previous = known.get(cell);
  const kept = previous?.basis === basis ? previous : undefined;
  const scale = kept?.scale ?? scaleOf(value);
  const before = kept && value.value !== source ? kept.span : scale.span;
  // A draft may yet be refused, so only what the program has taken is remembered.
  const reached = stretch(scale, before, Rational.of(value.value));
  known.set(cell, { basis, scale, span: reached });
  const number = Rational.of(shown(cell));
  const span = stretch(scale, reached, number);
  return { cell, scale, span, number, assign: (next) => [[cell, toPlain(next, value)]] };
}

const WITHOUT_EXPONENT = new Intl.NumberFormat("en", {
  useGrouping: false,
  maximumSignificantDigits: 17,
});

/** A number for an ARIA attribute, which takes only plain decimals. Typed as Preact wants it. */
export function ariaNumber(number: Rational | undefined): number | undefined {
  if (!number) return undefined;
  const text = number.isWhole ? `${number.rounded()}` : WITHOUT_EXPONENT.format(number.toNumber());
  return text as unknown as number;
}
