import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { display, readTyped, toPlain } from "../src/numbers/format.ts";
import { beginScrub, fractionOf, numberAt, stepped } from "../src/numbers/movement.ts";
import { Rational } from "../src/numbers/rational.ts";
import { scaleOf, stretch } from "../src/numbers/scale.ts";
import { labelOf } from "../src/plots/label.ts";

fc.configureGlobal({ seed: 1, numRuns: 300 });

const finite = { noNaN: true, noDefaultInfinity: true };
const float = (literal, options) => ({
  kind: "float",
  type: "f64",
  literal,
  source: literal,
  ...options,
});
const int = (literal, options) => ({ ...float(literal), kind: "int", type: "i32", ...options });
const typed = (text, value = float("4.0")) => toPlain(readTyped(text, value.source, value), value);

test("typed text is a Rust literal or a sum", () => {
  for (const [text, plain] of [
    ["0.1 + 0.2", "0.3"],
    ["2 + 3 * 4", "14"],
    ["(2 + 3) * -4", "-20"],
    ["8 / 4 / 2", "1"],
    ["-2^2", "-4"],
    ["2^-2", "0.25"],
    ["tau / 2", String(Math.PI)],
    ["*= 1 + 1", "8"],
    ["-=1", "3"],
    ["/=8", "0.5"],
    ["-1", "-1"],
    [" −.5 ", "-0.5"],
    ["１２", "12"],
    ["8.", "8"],
    ["1_000.5_f32", "1000.5"],
    ["1E-3", "0.001"],
    ["0xFF_u8", "255"],
    ["0x1f32", "7986"],
    ["0b101 + 0o10", "13"],
  ]) {
    assert.equal(typed(text), plain, text);
  }
});

test("bad text is refused with its cause", () => {
  for (const [text, cause] of [
    ["1,5", /point/],
    ["1 000", /operator is missing/],
    ["1.2.3", /operator is missing/],
    ["1/0", /zero/],
    ["0^-1", /zero/],
    ["(1", /“\)” is missing/],
    ["2 *", /number is missing/],
    ["fast", /“fast”/],
    ["9^9^9", /too large/],
    ["1e999", /too large/],
    ["1e-999", /too small/],
    ["(".repeat(501), /at most 500/],
  ]) {
    assert.throws(() => typed(text), cause, text);
  }
});

test("any text gives a finite number or a sentence", () => {
  const text = fc.string({ unit: fc.constantFrom(..."0123456789.+-*/^()=ex_ ") });
  fc.assert(
    fc.property(text, (input) => {
      try {
        return Number.isFinite(Number(typed(input)));
      } catch (error) {
        return error.constructor === Error && error.message.endsWith(".");
      }
    }),
  );
});

test("an integer rounds a sum, and refuses a typed fraction", () => {
  assert.equal(typed("*=1.5", int("5")), "8");
  assert.equal(typed("12.0", int("5")), "12");
  assert.throws(() => typed("2.5", int("5")), /whole number/);
});

test("what a field shows reads back as the same value", () => {
  const survives = (plain, value) => typed(display(plain, value), value) === plain;
  fc.assert(fc.property(fc.double(finite), (number) => survives(String(number), float("1.0"))));
  const wide = fc.bigInt({ min: -(2n ** 127n), max: 2n ** 128n - 1n });
  const literal = fc.constantFrom("1", "0xff", "0xFF_00", "0b0101", "0o7");
  fc.assert(
    fc.property(wide, literal, (number, spelled) => survives(String(number), int(spelled))),
  );
});

test("an f32 gets the fewest digits that mean the same", () => {
  const single = float("1.0", { type: "f32" });
  assert.equal(typed("1/3", single), "0.33333334");
  fc.assert(
    fc.property(
      fc.float(finite),
      (number) => Math.fround(typed(String(number), single)) === number,
    ),
  );
});

test("step and range follow the literal's size and digits", () => {
  for (const [value, step, low, high] of [
    [float("4.0"), 0.1, 0, 10],
    [float("4.00"), 0.01, 0, 10],
    [float("9.81"), 0.01, 0, 20],
    [float("3.14159265"), 0.001, 0, 10],
    [float("0.000014"), 1e-7, 0, 0.00005],
    [float("1e-3"), 0.00001, 0, 0.002],
    [float("-550.0"), 10, -2000, 0],
    [float("0.0"), 0.01, -1, 1],
    [float("0.02", { min: "0", max: "1" }), 0.01, 0, 1],
    [float("5.0", { step: "0.25" }), 0.25, 0, 10],
    [float("10.0", { log: true }), 0.1, 0.1, 1000],
    [int("3"), 1, 0, 10],
    [int("100000"), 1000, 0, 200000],
    [int("200", { type: "u8" }), 10, 0, 255],
    [int("2", { min: "1", max: "5", maxExcluded: true }), 1, 1, 4],
  ]) {
    const scale = scaleOf(value);
    const found = [scale.step, scale.span.low, scale.span.high].map((number) => number.toNumber());
    assert.deepEqual(found, [step, low, high], value.literal);
  }
});

test("stepping up and back down gives the same digits", () => {
  const literal = fc.tuple(
    fc.integer({ min: -9999, max: 9999 }),
    fc.integer({ min: -30, max: 30 }),
  );
  fc.assert(
    fc.property(literal, fc.nat(40), ([digits, exponent], presses) => {
      const value = float(String(Number(`${digits}e${exponent}`)));
      const scale = scaleOf(value);
      let plain = value.source;
      for (const direction of [...Array(presses).fill(1), ...Array(presses).fill(-1)]) {
        plain = toPlain(stepped(scale, Rational.of(plain), direction, 1), value);
      }
      return plain === value.source;
    }),
  );
});

test("no movement leaves a declared range", () => {
  const ends = fc.uniqueArray(fc.integer({ min: -1000, max: 1000 }), {
    minLength: 2,
    maxLength: 2,
  });
  const options = fc.record({
    kind: fc.constantFrom("int", "float"),
    log: fc.boolean(),
    maxExcluded: fc.boolean(),
  });
  const pace = fc.constantFrom(0.1, 1, 10);
  fc.assert(
    fc.property(
      ends,
      options,
      fc.integer({ min: -3000, max: 3000 }),
      pace,
      (pair, chosen, pixels, speed) => {
        const [min, max] = pair.sort((a, b) => a - b);
        const value = float(String(min), { min: String(min), max: String(max), ...chosen });
        const scale = scaleOf(value);
        const from = Rational.of(min);
        return [
          beginScrub(scale, scale.span, from)(pixels, speed),
          numberAt(scale, scale.span, pixels / 1000, speed),
          stepped(scale, from, pixels, speed),
        ]
          .map((number) => Number(toPlain(number, value)))
          .every((number) => number >= min && (chosen.maxExcluded ? number < max : number <= max));
      },
    ),
  );
});

test("a guessed range stretches to hold any number", () => {
  fc.assert(
    fc.property(fc.double(finite), fc.double(finite), (source, target) => {
      const scale = scaleOf(float(String(source)));
      const number = Rational.of(target);
      const span = stretch(scale, scale.span, number);
      const fraction = fractionOf(scale, span, number);
      return !number.below(span.low) && !span.high.below(number) && fraction >= 0 && fraction <= 1;
    }),
  );
});

test("a slider counts declared steps from the start of its range", () => {
  const scale = scaleOf(int("3", { min: "1", max: "9", step: "2" }));
  const stops = [0, 0.2, 0.45, 0.7, 1].map((at) => numberAt(scale, scale.span, at, 1).toNumber());
  assert.deepEqual(stops, [1, 3, 5, 7, 9]);
});

test("a scrub turns back from a limit at once", () => {
  const scale = scaleOf(float("0.5", { min: "0", max: "1" }));
  const scrub = beginScrub(scale, scale.span, Rational.of("0.5"));
  assert.equal(scrub(5000, 1).toNumber(), 1);
  assert.equal(scrub(-40, 1).toNumber(), 0.9);
});

test("a plot's labels tell its ends apart, and have no noise", () => {
  for (const [low, high, expected] of [
    [1000, Math.fround(1000.4), "1000 1000.4"],
    [1, 1.00002, "1 1.00002"],
    [0, 1 / 3, "0 0.3333"],
    [-123456.7, 5, "-123457 5"],
    [Math.fround(0.1), Math.fround(0.1), "0.1 0.1"],
    [1e30 / 3, 1e30, "3.333e+29 1e+30"],
  ]) {
    assert.equal([low, high].map((end) => labelOf(end, low, high)).join(" "), expected);
  }
});
