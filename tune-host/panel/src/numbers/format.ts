import type { Value } from "../api/types";
import { evaluate } from "./arithmetic";
import { Rational } from "./rational";

type Numeric = Pick<Value, "kind" | "type" | "literal">;

const RADIXES: Record<string, number> = { x: 16, o: 8, b: 2 };

/** The plain form that the API takes, in the fewest digits that mean the same in the value's type. */
export function toPlain(number: Rational, value: Numeric): string {
  if (value.kind === "int") return String(number.rounded());
  const double = number.toNumber();
  const single = Math.fround(double);
  // A number that an f32 cannot hold is sent whole, for the program to refuse with its reason.
  if (value.type === "f32" && single !== 0 && Number.isFinite(single)) {
    for (let digits = 1; digits <= 9; digits++) {
      const short = Number(single.toPrecision(digits));
      if (Math.fround(short) === single) return String(short);
    }
  }
  return String(double);
}

/** What a field shows: an integer in the source's radix, a float with at least `decimals`. */
export function display(plain: string, value: Numeric, decimals = 1): string {
  if (value.kind === "int") return inSourceRadix(plain, value.literal);
  const text = String(Number(plain));
  if (!/^-?[\d.]+$/.test(text)) return text.replace("e+", "e");
  // The 12 of `px(12)` is whole until it is given a fraction.
  if (value.type === "number") return text;
  const [whole, fraction = ""] = text.split(".");
  return `${whole}.${fraction.padEnd(Math.max(1, decimals), "0")}`;
}

function inSourceRadix(plain: string, literal: string): string {
  const [, letter = "", spelled = ""] = /^-?\s*0([xob])([\da-fA-F_]+)/.exec(literal) ?? [];
  const radix = RADIXES[letter];
  if (!radix) return plain;
  const number = Rational.of(plain);
  const width = spelled.replaceAll("_", "").length;
  const digits = number.abs().rounded().toString(radix).padStart(width, "0");
  const cased = /[a-f]/.test(spelled) ? digits : digits.toUpperCase();
  return `${number.sign < 0 ? "-" : ""}0${letter}${cased}`;
}

/**
 * In a field that shows `0x1F`, `FF` is hex, and so is `80`, which has as many digits as the field.
 * `255` stays decimal. Binary and octal go the same way.
 */
function withRadix(typed: string, current: string, value: Numeric): string {
  const [, letter, shown = ""] = /^-?0([xob])(.*)/.exec(display(current, value)) ?? [];
  const [, sign, hash, digits] = /^(-?)(#?)([\da-f_]+)$/i.exec(typed.trim()) ?? [];
  if (!letter || !digits) return typed;
  const bare = digits.replaceAll("_", "");
  const fits = [...bare].every((digit) => Number.parseInt(digit, 16) < (RADIXES[letter] ?? 0));
  const isMeant = hash || /[a-f]/i.test(bare) || bare.length === shown.length;
  return fits && isMeant ? `${sign}0${letter}${bare}` : typed;
}

/** The number that typing `typed` over `current` asks for. Throws a sentence for the user. */
export function readTyped(typed: string, current: string, value: Numeric): Rational {
  const { result, calculated } = evaluate(withRadix(typed, current, value), Rational.of(current));
  if (value.kind === "int") {
    if (!result.isWhole && !calculated) throw new Error("This value is a whole number.");
    return new Rational(result.rounded());
  }
  const double = result.toNumber();
  if (!Number.isFinite(double)) throw new Error("That number is too large for a float.");
  if (double === 0 && result.sign !== 0) throw new Error("That number is too small for a float.");
  return result;
}
