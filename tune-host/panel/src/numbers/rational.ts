/** An exact fraction. Sums of decimals gain no noise, and 128-bit integers lose no digit. */
export class Rational {
  static readonly ZERO = new Rational(0n);
  static readonly ONE = new Rational(1n);

  readonly top: bigint;
  /** Always positive. */
  readonly bottom: bigint;

  constructor(top: bigint, bottom = 1n) {
    this.top = bottom < 0n ? -top : top;
    this.bottom = bottom < 0n ? -bottom : bottom;
  }

  /** Reads a decimal such as `-1.5e3`. Anything else is zero. */
  static of(decimal: string | number): Rational {
    const match = /^(-?)(\d*)\.?(\d*)(?:e([+-]?\d{1,4}))?$/i.exec(String(decimal));
    const [, sign = "", whole = "", fraction = "", exponent = "0"] = match ?? [];
    const digits = new Rational(BigInt(`${sign}0${whole}${fraction}`));
    return digits.times(Rational.tenTo(Number(exponent) - fraction.length));
  }

  static tenTo(exponent: number): Rational {
    const power = 10n ** BigInt(Math.abs(exponent));
    return exponent < 0 ? new Rational(1n, power) : new Rational(power);
  }

  get sign(): number {
    return this.top > 0n ? 1 : this.top < 0n ? -1 : 0;
  }

  get isWhole(): boolean {
    return this.top % this.bottom === 0n;
  }

  negated(): Rational {
    return new Rational(-this.top, this.bottom);
  }

  abs(): Rational {
    return this.sign < 0 ? this.negated() : this;
  }

  plus(other: Rational): Rational {
    const top = this.top * other.bottom + other.top * this.bottom;
    return new Rational(top, this.bottom * other.bottom);
  }

  minus(other: Rational): Rational {
    return this.plus(other.negated());
  }

  times(other: Rational): Rational {
    return new Rational(this.top * other.top, this.bottom * other.bottom);
  }

  /** `other` must not be zero. */
  over(other: Rational): Rational {
    return new Rational(this.top * other.bottom, this.bottom * other.top);
  }

  below(other: Rational): boolean {
    return this.top * other.bottom < other.top * this.bottom;
  }

  atLeast(bound: Rational | undefined): Rational {
    return bound && this.below(bound) ? bound : this;
  }

  atMost(bound: Rational | undefined): Rational {
    return bound?.below(this) ? bound : this;
  }

  /** The nearest integer, with halves away from zero. */
  rounded(): bigint {
    return (2n * this.top + BigInt(this.sign) * this.bottom) / (2n * this.bottom);
  }

  /** The nearest multiple of `step`. */
  snapped(step: Rational): Rational {
    return new Rational(this.over(step).rounded()).times(step);
  }

  /** The power of ten of the leading digit: 2 for 550, -2 for 0.03, and 0 for zero. */
  magnitude(): number {
    if (this.sign === 0) return 0;
    const size = this.abs();
    const estimate = String(size.top).length - String(size.bottom).length;
    return size.below(Rational.tenTo(estimate)) ? estimate - 1 : estimate;
  }

  toNumber(): number {
    const shift = 40 - this.magnitude();
    return Number(`${this.times(Rational.tenTo(shift)).rounded()}e${-shift}`);
  }
}
