import type { Value } from "../api/types";
import { fromHex, type Rgba, toHex } from "./hsv";

const HEX = /^(#?)([\da-f]{8}|[\da-f]{6}|[\da-f]{3,4})$/i;
/** Bevy's `Srgba::hex(`, egui's `from_hex(` and `hex_color!(`, but not `Hash::from_hex(`. */
const COLOR_WORD = /colou?r|rgb|tint/i;

export interface HexText {
  readonly hasAlpha: boolean;
  read(plain: string): Rgba;
  write(color: Rgba): string;
}

/**
 * How a string such as `"#ff8800"` spells a colour, if it does. What is written keeps the `#`, the
 * case and the presence of alpha, so whatever parsed the source's string parses it too.
 */
export function hexTextOf(value: Value): HexText | undefined {
  const [, hash, digits] = HEX.exec(value.source) ?? [];
  if (value.kind !== "string" || !digits || value.choices || value.text) return undefined;
  // "#100" and "decade" are more often something else.
  const isPlain = hash === "#" && digits.length >= 6;
  if (!isPlain && !value.color && !COLOR_WORD.test(hintsOf(value))) return undefined;
  const hasAlpha = digits.length % 4 === 0;
  return {
    hasAlpha,
    read: (plain) => fromHex(plain, 1) ?? fromHex(digits, 1) ?? [0, 0, 0, 1],
    write(color) {
      const written = toHex(color, hasAlpha).slice(1);
      return hash + (/[A-F]/.test(digits) ? written.toUpperCase() : written);
    },
  };
}

/** A bare string goes by its own call, since `draw_text("Dead", color)` has a colour on its line. */
function hintsOf({ name, code, literal, tier }: Value): string {
  if (!tier) return `${name} ${code}`;
  const [before = ""] = code.split(literal);
  return `${name} ${/[\w:!]+\($/.exec(before)?.[0] ?? ""}`;
}
