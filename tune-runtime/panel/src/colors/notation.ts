import type { Value } from "../api/types";
import type { Rgba } from "./hsv";

/** How a row's literals spell a colour. */
export interface Notation {
  /** The channels in the source's order, such as `rgba`. */
  readonly order: string;
  /** What each literal is at full strength. Empty for a colour packed into one integer. */
  readonly full: readonly number[];
  read(plains: readonly string[]): Rgba;
  write(color: Rgba): string[];
}

const COLOR_WORD = /colou?r|rgb|bgr|tint/i;
const OTHER_SPACE = /(?<![a-z])(hs[lvb]|hwb|(ok)?l(ab|ch)|xyz|cmyk)a?(?![a-z])/i;
const ORDER = /argb|abgr|bgra|rgba|bgr/i;
/** Floats above this are bytes, as in `(255.0, 128.0, 0.0)`; up to it they are bright light. */
const BRIGHTEST = 32;

/** The notation of the colour that these values make, if they make one. */
export function notationOf(values: readonly Value[]): Notation | undefined {
  const [first] = values;
  if (!first || values.some(({ kind }) => kind !== "int" && kind !== "float")) return undefined;
  if (values.length === 1) return packed(first);
  return values.length === 3 || values.length === 4 ? components(first, values) : undefined;
}

function components(first: Value, values: readonly Value[]): Notation | undefined {
  const call = first.row?.call ?? "";
  if (OTHER_SPACE.test(call)) return undefined;
  const fields = values.map(
    ({ row }) => /^(r|g|b|a|red|green|blue|alpha)$/.exec(row?.part ?? "")?.[0][0],
  );
  const named = /^a?bgr$/.test(
    fields
      .map((field) => field ?? "?")
      .sort()
      .join(""),
  );
  if (!named && !first.color && !COLOR_WORD.test(`${call} ${first.row?.name}`)) return undefined;

  const spelled = ORDER.exec(call)?.[0].toLowerCase();
  const usual = spelled?.length === values.length ? spelled : "rgba".slice(0, values.length);
  const order = named ? fields.join("") : usual;
  const peak = Math.max(1, ...values.map(({ source }, at) => (order[at] === "a" ? 0 : +source)));
  const full = values.map(({ kind, source }, at) => {
    if (kind === "int") return 255;
    if (order[at] === "a") return +source > 1 ? 255 : 1;
    return peak > BRIGHTEST ? 255 : peak;
  });
  return {
    order,
    full,
    read: (plains) => gather(order, (at) => Number(plains[at]) / (full[at] ?? 1)),
    write: (color) =>
      full.map((most, at) =>
        String(+(channelAt(color, order, at) * most).toFixed(most === 255 ? 0 : 3)),
      ),
  };
}

function packed(value: Value): Notation | undefined {
  if (value.kind !== "int") return undefined;
  const digits = /^0x([\da-fA-F_]+)/.exec(value.literal)?.[1]?.replaceAll("_", "") ?? "";
  const hints = `${value.name} ${value.code}`;
  const likely = (digits.length === 6 || digits.length === 8) && COLOR_WORD.test(hints);
  if (!value.color && !likely) return undefined;

  const spelled = ORDER.exec(hints)?.[0].toLowerCase();
  // `0x00RRGGBB` is the usual pixel of a frame buffer.
  const padded = spelled === undefined && /^00(?!....ff)/i.test(digits);
  const length = +value.source > 0xffffff || (digits.length === 8 && !padded) ? 4 : 3;
  const order = spelled?.length === length ? spelled : "rgba".slice(0, length);
  const weight = (at: number): number => 256 ** (length - 1 - at);
  return {
    order,
    full: [],
    read: ([plain]) => gather(order, (at) => (Math.floor(Number(plain) / weight(at)) % 256) / 255),
    write(color) {
      const bytes = [...order].map((_, at) => Math.round(channelAt(color, order, at) * 255));
      return [String(bytes.reduce((total, byte) => total * 256 + byte))];
    },
  };
}

function gather(order: string, strength: (at: number) => number): Rgba {
  const channel = (name: string): number =>
    order.includes(name) ? Math.min(1, Math.max(0, strength(order.indexOf(name)))) : 1;
  return [channel("r"), channel("g"), channel("b"), channel("a")];
}

function channelAt(color: Rgba, order: string, at: number): number {
  return color["rgba".indexOf(order.charAt(at))] ?? 1;
}
