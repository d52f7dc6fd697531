const FEWEST_DIGITS = 4;
/** These tell any two `f64`s apart. */
const MOST_DIGITS = 17;

/** A height in a graph from `low` to `high`, with enough digits to tell places in it apart. */
export function labelOf(height: number, low: number, high: number): string {
  if (!Number.isFinite(height)) return String(height).replace("Infinity", "∞");
  const digitsOf = (number: number): number => Math.floor(Math.log10(Math.abs(number))) + 1;
  // Two digits of the span show.
  const needed = high > low ? digitsOf(height) - digitsOf(high - low) + 2 : 0;
  const whole = digitsOf(height) > MOST_DIGITS ? 0 : digitsOf(height);
  const digits = Math.min(MOST_DIGITS, Math.max(FEWEST_DIGITS, whole, needed));
  return String(Number(height.toPrecision(digits)));
}
