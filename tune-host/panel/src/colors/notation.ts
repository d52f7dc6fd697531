import type { Value } from "../api/types";
import { hexTextOf } from "./hex-text";
import { fromHex, type Rgba, toHex } from "./hsv";
import { swatchOf } from "./palette";
import { decode, encode, type Space, spaceOf } from "./spaces";

/** How a row's literals spell a colour. */
export interface Notation {
  /** The channels in the source's order, such as `rgba` or `hsl`. */
  readonly order: string;
  /** What floats are at full strength: `255`, or `255/1` where alpha differs. Else empty.
   * In a space with a hue, it is a full turn of that. */
  readonly scale: string;
  /** What the source says of the notation. A remembered one holds while this stays the same. */
  readonly shape: string;
  /** The orders and scales that the source's literals allow. */
  readonly orders: readonly string[];
  readonly scales: readonly string[];
  read(plains: readonly string[]): Rgba;
  write(color: Rgba): string[];
}

/** A notation that was chosen earlier. A part that the literals do not allow is passed over. */
export type Choice = Partial<Pick<Notation, "order" | "scale">>;

const COLOR_WORD = /colou?r|rgb|bgr|tint/i;
/** `color_ramp` and `ColorCurve::new` only have to do with colours. */
const ABOUT_COLORS = /^(?!.*(rgb|bgr)).*([cC]olou?r|[tT]int)(_[a-z]{3}|[A-Z][a-z]{2})/;
const OTHER_SPACE = /(?<![a-z])(hs[lvb]|hwb|(ok)?l(ab|ch)|xyz|cmyk)a?(?![a-z])/i;
/** The `Rgba` of egui is linear, as are the colours of Bevy that say so. */
const LINEAR = /linear|^Rgba::from_rgb/i;
const ORDER = /argb|abgr|bgra|rgba|bgr|rgb/gi;
const OPAQUE_ORDERS = ["rgb", "bgr"];
const ALPHA_ORDERS = ["rgba", "argb", "bgra", "abgr"];
/** Floats above this are bytes, as in `(255.0, 128.0, 0.0)`; up to it they are bright light. */
const BRIGHTEST = 32;

/** The notation of the colour that these values make, if they make one. */
export function notationOf(values: readonly Value[], choice: Choice = {}): Notation | undefined {
  const [first] = values;
  if (first?.swatches && values.length === 1) return ofPalette(first);
  if (first?.kind === "string" && values.length === 1) return spelledOut(first);
  if (!first || values.some(({ kind }) => kind !== "int" && kind !== "float")) return undefined;
  if (values.length === 1) return packed(first, choice);
  return values.length === 3 || values.length === 4 ? components(first, values, choice) : undefined;
}

function components(first: Value, values: readonly Value[], choice: Choice): Notation | undefined {
  const call = first.row?.call ?? "";
  const space = spaceOf(call);
  if (space) return withHue(space, call, values, choice);
  if (OTHER_SPACE.test(call) && !/from_s?rgb/.test(call)) return undefined;
  const fields = values.map(
    ({ row }) => /^(r|g|b|a|red|green|blue|alpha)$/.exec(row?.part ?? "")?.[0][0] ?? "?",
  );
  const named = /^a?bgr$/.test(fields.toSorted().join(""));
  const soundsLikeOne = COLOR_WORD.test(`${call} ${first.row?.name}`) && !ABOUT_COLORS.test(call);
  if (!named && !first.color && !soundsLikeOne) return undefined;

  const unnamed = values.length === 3 ? OPAQUE_ORDERS : ALPHA_ORDERS;
  const orders = named ? [fields.join("")] : unnamed;
  const order = firstAllowed(orders, choice.order, ordersIn(call).at(-1));

  const floats = values.filter(({ kind }) => kind === "float");
  const alpha = floats.find((value) => value === values[order.indexOf("a")]);
  const lights = floats.filter((value) => value !== alpha);
  const scales = floats.length > 0 ? scalesOf(lights, alpha, choice.scale) : [];
  const scale = firstAllowed(scales, choice.scale);
  const [fullLight = 1, fullAlpha = fullLight] = scale.split("/").map(Number);
  const full = values.map((value) => {
    if (value.kind === "int") return 255;
    return value === alpha ? fullAlpha : fullLight;
  });
  const isLinear = (at: number): boolean =>
    LINEAR.test(call) && values[at]?.kind === "float" && order[at] !== "a";
  return {
    order,
    scale,
    shape: `${call.slice(-60)}(${values.map(({ kind }) => kind)})`,
    orders,
    scales,
    read: (plains) =>
      gather(order, (at) => {
        const strength = Number(plains[at]) / (full[at] ?? 1);
        return isLinear(at) ? encode(strength) : strength;
      }),
    write: (color) =>
      full.map((most, at) => {
        const channel = channelAt(color, order, at);
        // The darkest shades of linear light need another digit.
        if (isLinear(at)) return String(+(decode(channel) * most).toFixed(4));
        return String(+(channel * most).toFixed(most === 255 ? 0 : 3));
      }),
  };
}

/** Bevy's hues are degrees. Those of macroquad and egui go to 1, and egui shares `Hsva` with Bevy. */
function withHue(
  space: Space,
  call: string,
  values: readonly Value[],
  choice: Choice,
): Notation | undefined {
  const hueAt = space.letters.indexOf("h");
  const isPercent = values.some(({ source }, at) => at !== hueAt && +source > 1.5);
  if (isPercent || values.some(({ kind }) => kind !== "float")) return undefined;
  const isDegrees = +(values[hueAt]?.source ?? 0) > 1 || /^(Color|Hsla|Oklcha)::/.test(call);
  const scales = isDegrees ? ["360", "1"] : ["1", "360"];
  const scale = firstAllowed(scales, choice.scale);
  const order = space.letters + (values.length === 4 ? "a" : "");
  const full = (at: number): number => (at === hueAt ? Number(scale) : 1);
  return {
    order,
    scale,
    shape: `${call.slice(-60)}(${values.map(({ kind }) => kind)})`,
    orders: [order],
    scales,
    read(plains) {
      const [first = 0, second = 0, third = 0, alpha = 1] = plains.map((plain, at) =>
        at === hueAt ? (((Number(plain) / full(at)) % 1) + 1) % 1 : Number(plain),
      );
      const color = [...space.toSrgb([first, second, third]), alpha];
      return gather("rgba", (at) => color[at] ?? 1);
    },
    write: ([red, green, blue, alpha]) =>
      [...space.fromSrgb([red, green, blue]), alpha]
        .slice(0, values.length)
        .map((number, at) =>
          String(+(number * full(at)).toFixed(space.decimals - (full(at) === 1 ? 0 : 2))),
        ),
  };
}

/** The scales that hold these floats, the likeliest first. */
function scalesOf(lights: Value[], alpha: Value | undefined, chosen = ""): string[] {
  const peak = Math.max(1, ...lights.map(({ source }) => +source));
  const opacity = +(alpha?.source ?? 0);
  const declared = +((lights[0] ?? alpha)?.max ?? 0);
  const isBytes = peak > BRIGHTEST || opacity > BRIGHTEST || declared === 255;
  const mixed = alpha && lights.length > 0 ? ["255/1"] : [];
  const bytes = opacity > 0 && declared !== 255 ? [...mixed, "255"] : ["255", ...mixed];
  const bright = peak > 1 && alpha ? `${peak}/1` : `${peak}`;
  const likeliestFirst = isBytes ? [...bytes, "1"] : [bright, ...bytes];
  // Bytes beside a float alpha, as in CSS.
  if (lights.length === 0 && opacity <= 1) likeliestFirst.unshift("1");
  const holds = (scale: string): boolean => {
    const [light = 0, opaque = light] = scale.split("/").map(Number);
    return Math.min(peak, 255) <= light && Math.min(opacity, 255) <= opaque;
  };
  return [...new Set([...likeliestFirst, chosen])].filter(holds);
}

function packed(value: Value, choice: Choice): Notation | undefined {
  if (value.kind !== "int" || /^[iu](8|16)$/.test(value.type ?? "")) return undefined;
  const digits = /^0x([\da-fA-F_]+)/.exec(value.literal)?.[1]?.replaceAll("_", "") ?? "";
  const hints = `${value.name} ${value.code}`;
  const likely = (digits.length === 6 || digits.length === 8) && COLOR_WORD.test(hints);
  if (!value.color && !likely) return undefined;

  // Apply keeps the width of a hex literal, so six digits never gain an alpha.
  const isShort = (digits !== "" && digits.length <= 6) || +(value.max ?? Infinity) <= 0xffffff;
  const isLarge = +value.source > 0xffffff;
  const orders = [...(isLarge ? [] : OPAQUE_ORDERS), ...(isShort && !isLarge ? [] : ALPHA_ORDERS)];
  const spelled = ordersIn(hints);
  const withAlpha = spelled.find((order) => order.includes("a"));
  // `0x00RRGGBB` is the usual pixel of a frame buffer.
  const looksOpaque = digits === "" || /^00(?!....ff)/i.test(digits);
  const guesses = [withAlpha, spelled[0]?.replace("a", ""), looksOpaque ? "rgb" : "rgba"];
  const order = firstAllowed(orders, choice.order, ...guesses);
  const weight = (at: number): number => 256 ** (order.length - 1 - at);
  return {
    order,
    scale: "",
    shape: `packed(${[...new Set(spelled)]})`,
    orders,
    scales: [],
    read: ([plain]) => gather(order, (at) => (Math.floor(Number(plain) / weight(at)) % 256) / 255),
    write(color) {
      const bytes = [...order].map((_, at) => Math.round(channelAt(color, order, at) * 255));
      return [String(bytes.reduce((total, byte) => total * 256 + byte))];
    },
  };
}

function spelledOut(value: Value): Notation | undefined {
  const text = hexTextOf(value);
  if (!text) return undefined;
  const order = text.hasAlpha ? "rgba" : "rgb";
  return {
    order,
    scale: "",
    shape: "text",
    orders: [order],
    scales: [],
    read: ([plain = ""]) => text.read(plain),
    write: (color) => [text.write(color)],
  };
}

function ofPalette(value: Value): Notation {
  return {
    order: "rgba",
    scale: "",
    shape: "name",
    orders: ["rgba"],
    scales: [],
    // The source may have a name that was added since the build.
    read: ([plain = ""]) => fromHex(swatchOf(value, plain) ?? "", 1) ?? [0, 0, 0, 0],
    write: (color) => [toHex(color).replace(/ff$/, "")],
  };
}

function ordersIn(text: string): string[] {
  return text.toLowerCase().match(ORDER) ?? [];
}

function firstAllowed(allowed: readonly string[], ...wanted: (string | undefined)[]): string {
  return wanted.find((one) => one !== undefined && allowed.includes(one)) ?? allowed[0] ?? "";
}

function gather(order: string, strength: (at: number) => number): Rgba {
  const channel = (name: string): number =>
    order.includes(name) ? Math.min(1, Math.max(0, strength(order.indexOf(name)))) : 1;
  return [channel("r"), channel("g"), channel("b"), channel("a")];
}

function channelAt(color: Rgba, order: string, at: number): number {
  return color["rgba".indexOf(order.charAt(at))] ?? 1;
}
