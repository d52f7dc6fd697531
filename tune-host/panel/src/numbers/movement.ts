import { Rational } from "./rational";
import { clamp, type Pace, type Scale, type Span, stepAt } from "./scale";

/** A scrub crosses the slider's span in this many pixels, unless its steps would be too far apart. */
const SCRUB_PIXELS = 400;
const MOST_PIXELS_PER_STEP = 12;

export function paceOf(keys: { shiftKey: boolean; altKey: boolean }): Pace {
  return keys.altKey ? 0.1 : keys.shiftKey ? 10 : 1;
}

/** Where `number` lies on a slider, from 0 to 1. */
export function fractionOf(scale: Scale, span: Span, number: Rational): number {
  const { low, high } = span;
  if (!low.below(number) || !low.below(high)) return 0;
  if (!number.below(high)) return 1;
  if (scale.log) return decades(low, number) / decades(low, high);
  return number.minus(low).over(high.minus(low)).toNumber();
}

/** The number at a place on a slider. Past the ends a guessed span goes on, but never across zero. */
export function numberAt(scale: Scale, span: Span, fraction: number, pace: Pace): Rational {
  const { low, high } = span;
  if (fraction <= 0 && low.sign === 0) return low;
  if (fraction >= 1 && high.sign === 0) return high;
  const exact = scale.log
    ? timesTenTo(low, fraction * decades(low, high))
    : low.plus(high.minus(low).times(Rational.of(fraction)));
  const limited = clamp(scale, exact);
  if (limited !== exact) return limited;
  // Declared steps count from the start of the range: 1..=9 by 2 gives odd numbers.
  const origin = (scale.fixedStep && scale.min === low && low) || Rational.ZERO;
  const step = stepAt(scale, exact, pace);
  return clamp(scale, exact.minus(origin).snapped(step).plus(origin));
}

/** `number` after some presses of an arrow key. */
export function stepped(scale: Scale, number: Rational, steps: number, pace: Pace): Rational {
  return clamp(scale, number.plus(stepAt(scale, number, pace).times(Rational.of(steps))));
}

/** Starts a scrub. The result takes each movement in pixels and gives the number reached. */
export function beginScrub(
  scale: Scale,
  span: Span,
  from: Rational,
): (pixels: number, pace: Pace) => Rational {
  const perPixel = span.high
    .minus(span.low)
    .over(Rational.of(SCRUB_PIXELS))
    .atLeast(scale.step.over(Rational.of(MOST_PIXELS_PER_STEP)));
  let start = from;
  let travel = 0;
  return (pixels, pace) => {
    travel += pixels * pace;
    let reached: Rational;
    if (scale.log && start.sign > 0) {
      const exact = timesTenTo(start, (travel / SCRUB_PIXELS) * decades(span.low, span.high));
      const step = stepAt(scale, exact, pace).atMost(
        scale.fixedStep ? undefined : stepAt(scale, exact, 1),
      );
      reached = exact.snapped(step);
    } else {
      reached = start.plus(perPixel.times(Rational.of(travel)).snapped(stepAt(scale, start, pace)));
    }
    const limited = clamp(scale, reached);
    // Turning back from a limit acts at once, however far the pointer overshot.
    if (limited !== reached) [start, travel] = [limited, 0];
    return limited;
  };
}

function decades(from: Rational, to: Rational): number {
  return Math.log10(to.toNumber()) - Math.log10(from.toNumber());
}

function timesTenTo(number: Rational, exponent: number): Rational {
  const whole = Math.floor(exponent);
  return number.times(Rational.tenTo(whole)).times(Rational.of(10 ** (exponent - whole)));
}
