import { Rational } from "./rational";

const LONGEST_INPUT = 500;
/** Far beyond any Rust number, and small enough that `9^9^9` is refused at once. */
const MOST_DIGITS = 5000;

const SUFFIX = /(?:[iu](?:8|16|32|64|128|size)|f32|f64)?/.source;
const RADIX = /0x[\da-f][\da-f_]*|0b[01][01_]*|0o[0-7][0-7_]*/.source;
const DECIMAL = /(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:e[+-]?\d{1,3}(?!\d))?_?/.source;
const TOKEN = new RegExp(`(${RADIX}|${DECIMAL})${SUFFIX}|[a-z]+|\\S`, "g");

const CONSTANTS = new Map([
  ["pi", Rational.of(Math.PI)],
  ["tau", Rational.of(2 * Math.PI)],
]);

type Token = Rational | string;

export interface Evaluation {
  result: Rational;
  /** Whether an operator was used, other than a sign. */
  calculated: boolean;
}

/**
 * Evaluates what was typed into a number field: Rust's literals, `+ - * / ^`, brackets, `pi` and
 * `tau`. A leading `+=`, `-=`, `*=` or `/=` works on `current`. Throws a sentence for the user.
 */
export function evaluate(typed: string, current: Rational): Evaluation {
  if (typed.length > LONGEST_INPUT) throw new Error(`Type at most ${LONGEST_INPUT} characters.`);
  let tokens = tokenize(typed);
  const [operator, equals, ...rest] = tokens;
  if (typeof operator === "string" && "+-*/".includes(operator) && equals === "=") {
    tokens = [current, operator, "(", ...rest, ")"];
  }
  const calculated = tokens.filter((token) => token instanceof Rational).length > 1;
  const result = sum(tokens);
  if (tokens.length > 0) throw unexpected(tokens[0]);
  return { result, calculated };
}

function tokenize(typed: string): Token[] {
  const text = typed.normalize("NFKC").toLowerCase().replaceAll("−", "-");
  return [...text.matchAll(TOKEN)].map(([token, number]) => {
    if (number === undefined) return CONSTANTS.get(token) ?? token;
    const digits = number.replaceAll("_", "");
    return /^0[xbo]/.test(digits) ? new Rational(BigInt(digits)) : Rational.of(digits);
  });
}

function take(tokens: Token[], ...wanted: string[]): Token | undefined {
  return wanted.some((symbol) => symbol === tokens[0]) ? tokens.shift() : undefined;
}

function sum(tokens: Token[]): Rational {
  let total = product(tokens);
  for (let sign = take(tokens, "+", "-"); sign; sign = take(tokens, "+", "-")) {
    total = sign === "+" ? total.plus(product(tokens)) : total.minus(product(tokens));
  }
  return total;
}

function product(tokens: Token[]): Rational {
  let total = signed(tokens);
  for (let sign = take(tokens, "*", "/"); sign; sign = take(tokens, "*", "/")) {
    total = sign === "*" ? total.times(signed(tokens)) : divide(total, signed(tokens));
  }
  return total;
}

function signed(tokens: Token[]): Rational {
  const sign = take(tokens, "+", "-");
  if (sign) return sign === "-" ? signed(tokens).negated() : signed(tokens);
  const base = operand(tokens);
  return take(tokens, "^") ? power(base, signed(tokens)) : base;
}

function operand(tokens: Token[]): Rational {
  const token = tokens.shift();
  if (token instanceof Rational) return token;
  if (token !== "(") throw unexpected(token);
  const inner = sum(tokens);
  if (!take(tokens, ")"))
    throw tokens.length ? unexpected(tokens[0]) : new Error("A “)” is missing.");
  return inner;
}

function divide(top: Rational, bottom: Rational): Rational {
  if (bottom.sign === 0) throw new Error("That divides by zero.");
  return top.over(bottom);
}

function power(base: Rational, exponent: Rational): Rational {
  if (!exponent.isWhole) throw new Error("A power must be a whole number.");
  const times = exponent.abs().rounded();
  const digits = `${base.top}${base.bottom}`.length;
  if (Number(times) * digits > MOST_DIGITS) throw new Error("That power is too large.");
  const result = new Rational(base.top ** times, base.bottom ** times);
  return exponent.sign < 0 ? divide(Rational.ONE, result) : result;
}

function unexpected(token: Token | undefined): Error {
  if (token === undefined) return new Error("A number is missing.");
  if (token === ",") return new Error("Write decimals with a point, and thousands with no comma.");
  if (token instanceof Rational) return new Error("An operator is missing between two numbers.");
  return new Error(`“${token}” is not part of a number or a sum.`);
}
