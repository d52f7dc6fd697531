import type { Value } from "../api/types";
import { Rational } from "./rational";

/** How a number moves: declared by its options, or guessed from its literal. */
export interface Scale {
  readonly integer: boolean;
  readonly log: boolean;
  readonly step: Rational;
  /** Whether the step was declared, and so does not follow the number on a log scale. */
  readonly fixedStep: boolean;
  /** Limits that hold: the declared range, else the type's. */
  readonly min: Rational | undefined;
  readonly max: Rational | undefined;
  /** The slider's ends, before any stretching. */
  readonly span: Span;
}

export interface Span {
  readonly low: Rational;
  readonly high: Rational;
}

/** Shift makes a movement ten times coarser, and Alt ten times finer. */
export type Pace = 0.1 | 1 | 10;

export type Numeric = Pick<
  Value,
  "kind" | "type" | "literal" | "source" | "min" | "max" | "maxExcluded" | "step" | "log"
>;

const { ZERO, ONE } = Rational;
const TWO = Rational.of(2);
const TEN = Rational.of(10);
const HUNDRED = Rational.of(100);

export function scaleOf(value: Numeric): Scale {
  const integer = value.kind === "int";
  const source = Rational.of(value.source);
  const [low, high, declaredStep] = [value.min, value.max, value.step].map((plain) =>
    plain === undefined ? undefined : Rational.of(plain),
  );
  const size = low && high && low.below(high) ? high.minus(low) : undefined;
  const step = declaredStep?.sign ? declaredStep : guessStep(value, source, size);

  const limits = typeLimits(value.type);
  const min = low ?? limits?.low;
  const last = high && value.maxExcluded ? high.minus(integer ? ONE : step).atLeast(low) : high;
  const max = last ?? limits?.high;

  const log = value.log === true && (low ?? source).sign > 0;
  const guess = log
    ? { low: source.over(HUNDRED), high: source.times(HUNDRED) }
    : guessSpan(source, integer || value.type === "number");
  const span = {
    low: low ?? guess.low.atLeast(log && integer ? ONE : min),
    high: last ?? guess.high.atMost(max),
  };
  return { integer, log, step, fixedStep: step === declaredStep, min, max, span };
}

function typeLimits(type: string | null): Span | undefined {
  const [, sign, width] = /^([iu])(\d+|size)$/.exec(type ?? "") ?? [];
  if (!width) return undefined;
  const count = 1n << (width === "size" ? 64n : BigInt(width));
  const low = sign === "i" ? -count / 2n : 0n;
  return { low: new Rational(low), high: new Rational(low + count - 1n) };
}

/** A few percent of the literal or 1% of its range, or finer where the author wrote more digits. */
function guessStep(value: Numeric, source: Rational, range: Rational | undefined): Rational {
  let bySize = source.sign === 0 ? -2 : source.over(TWO).magnitude() - 1;
  if (range) bySize = range.magnitude() - 2;
  const byDigits = lastDigit(value, source);
  if (value.kind === "int") return Rational.tenTo(Math.max(0, Math.min(bySize, byDigits)));
  return Rational.tenTo(Math.min(bySize, Math.max(byDigits, source.magnitude() - 3)));
}

/** The power of ten of the last digit that the author meant: -2 for `4.00`, but 1 for `550.0`. */
function lastDigit({ literal }: Numeric, source: Rational): number {
  if (/^-?\s*0[xob]/.test(literal)) return 0;
  const [, fraction = "", exponent = "0"] =
    /\.(\d*)(?:e([+-]?\d+))?/i.exec(literal.replaceAll("_", "")) ?? [];
  if (fraction.length > 1) return Number(exponent) - fraction.length;
  if (source.sign === 0) return 0;
  let place = source.magnitude();
  while (!source.over(Rational.tenTo(place)).isWhole) place--;
  return place;
}

function guessSpan(source: Rational, integer: boolean): Span {
  if (source.sign === 0)
    return integer ? { low: ZERO, high: TEN } : { low: ONE.negated(), high: ONE };
  const end = roundEnd(source.abs().times(TWO)).atLeast(integer ? TEN : undefined);
  return source.sign > 0 ? { low: ZERO, high: end } : { low: end.negated(), high: ZERO };
}

/** The next 1, 2 or 5 times a power of ten, away from zero. */
function roundEnd(number: Rational): Rational {
  const unit = Rational.tenTo(number.magnitude());
  const ends = [1, 2, 5].map((factor) => unit.times(Rational.of(factor)));
  const end = ends.find((candidate) => !candidate.below(number.abs())) ?? unit.times(TEN);
  return number.sign < 0 ? end.negated() : end;
}

/** `span`, grown to hold `number` as far as the limits allow. */
export function stretch(scale: Scale, span: Span, number: Rational): Span {
  if (span.high.below(number)) return { ...span, high: roundEnd(number).atMost(scale.max) };
  if (!number.below(span.low) || (scale.log && number.sign <= 0)) return span;
  const low = number.sign > 0 ? Rational.tenTo(number.magnitude()) : roundEnd(number);
  return { ...span, low: low.atLeast(scale.min) };
}

export function clamp(scale: Scale, number: Rational): Rational {
  return number.atLeast(scale.min).atMost(scale.max);
}

/** The step to take at `number`. On a log scale it keeps to a few percent of it. */
export function stepAt(scale: Scale, number: Rational, pace: Pace): Rational {
  const follows = scale.log && !scale.fixedStep && number.sign > 0;
  const base = follows ? Rational.tenTo(number.over(TWO).magnitude() - 1) : scale.step;
  const step = base.times(Rational.of(pace));
  return scale.integer ? new Rational(step.rounded()).atLeast(ONE) : step;
}
