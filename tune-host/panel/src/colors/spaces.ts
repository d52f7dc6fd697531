import { type Rgba, toHsva, toRgba } from "./hsv";

type Triple = readonly [number, number, number];

/** A way to spell an opaque colour in three numbers, other than sRGB. A hue goes from 0 to 1. */
export interface Space {
  /** The components' letters, in order. */
  readonly letters: string;
  /** How many decimals it takes to tell all bytes of sRGB apart. */
  readonly decimals: number;
  toSrgb(components: Triple): Triple;
  fromSrgb(color: Triple): Triple;
}

/** sRGB's transfer curve, from linear light. */
export function encode(light: number): number {
  return light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055;
}

export function decode(channel: number): number {
  return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
}

function each([a, b, c]: Triple | Rgba, change: (number: number) => number): Triple {
  return [change(a), change(b), change(c)];
}

function times(matrix: readonly [Triple, Triple, Triple], [a, b, c]: Triple): Triple {
  const dot = ([x, y, z]: Triple): number => x * a + y * b + z * c;
  return [dot(matrix[0]), dot(matrix[1]), dot(matrix[2])];
}

const HSV: Space = {
  letters: "hsv",
  decimals: 4,
  toSrgb: ([hue, saturation, brightness]) =>
    each(toRgba({ hue, saturation, brightness, alpha: 1 }), Number),
  fromSrgb(color) {
    const { hue, saturation, brightness } = toHsva([...color, 1]);
    return [hue, saturation, brightness];
  },
};

const HSL: Space = {
  letters: "hsl",
  decimals: 4,
  toSrgb([hue, saturation, lightness]) {
    const brightness = lightness + saturation * Math.min(lightness, 1 - lightness);
    return HSV.toSrgb([hue, brightness === 0 ? 0 : 2 * (1 - lightness / brightness), brightness]);
  },
  fromSrgb(color) {
    const [hue, saturation, brightness] = HSV.fromSrgb(color);
    const lightness = brightness * (1 - saturation / 2);
    const room = Math.min(lightness, 1 - lightness);
    return [hue, room === 0 ? 0 : (brightness - lightness) / room, lightness];
  },
};

// The matrices that define Oklab, between linear sRGB, the cones' responses and Lab.
const LIGHT_TO_CONES = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
] as const;
const CONES_TO_LAB = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
] as const;
const LAB_TO_CONES = [
  [1, 0.3963377774, 0.2158037573],
  [1, -0.1055613458, -0.0638541728],
  [1, -0.0894841775, -1.291485548],
] as const;
const CONES_TO_LIGHT = [
  [4.0767416621, -3.3077115913, 0.2309699292],
  [-1.2684380046, 2.6097574011, -0.3413193965],
  [-0.0041960863, -0.7034186147, 1.707614701],
] as const;
const TURN = 2 * Math.PI;

const OKLCH: Space = {
  letters: "lch",
  decimals: 5,
  toSrgb([lightness, chroma, hue]) {
    const lab: Triple = [lightness, chroma * Math.cos(hue * TURN), chroma * Math.sin(hue * TURN)];
    const cones = each(times(LAB_TO_CONES, lab), (root) => root ** 3);
    return each(times(CONES_TO_LIGHT, cones), encode);
  },
  fromSrgb(color) {
    const roots = each(times(LIGHT_TO_CONES, each(color, decode)), Math.cbrt);
    const [lightness, a, b] = times(CONES_TO_LAB, roots);
    return [lightness, Math.hypot(a, b), (Math.atan2(b, a) / TURN + 1) % 1];
  },
};

/** The space with a hue that a constructor such as `Color::hsl` or `Oklcha::new` takes. */
export function spaceOf(call: string): Space | undefined {
  if (/oklch/i.test(call)) return OKLCH;
  // Okhsl and Okhsv are other spaces, and so are HSLuv and HSVuv.
  const name = /(?<![a-z])(hsl|hsv)a?(?![a-z])/i.exec(call)?.[1]?.toLowerCase();
  if (!name || /from_s?rgb|rgb_to/i.test(call)) return undefined;
  return name === "hsl" ? HSL : HSV;
}
