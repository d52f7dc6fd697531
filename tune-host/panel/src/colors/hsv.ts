/** Red, green, blue and alpha, each from 0 to 1. */
export type Rgba = readonly [red: number, green: number, blue: number, alpha: number];

/** Hue, saturation, brightness and alpha, each from 0 to 1. */
export interface Hsva {
  readonly hue: number;
  readonly saturation: number;
  readonly brightness: number;
  readonly alpha: number;
}

export function toRgba({ hue, saturation, brightness, alpha }: Hsva): Rgba {
  const channel = (offset: number): number => {
    const sector = (offset + hue * 6) % 6;
    return brightness * (1 - saturation * Math.max(0, Math.min(sector, 4 - sector, 1)));
  };
  return [channel(5), channel(3), channel(1), alpha];
}

export function toHsva([red, green, blue, alpha]: Rgba): Hsva {
  const brightness = Math.max(red, green, blue);
  const chroma = brightness - Math.min(red, green, blue);
  if (chroma === 0) return { hue: 0, saturation: 0, brightness, alpha };
  let sector = 4 + (red - green) / chroma;
  if (brightness === red) sector = (green - blue) / chroma;
  else if (brightness === green) sector = 2 + (blue - red) / chroma;
  return { hue: ((sector + 6) % 6) / 6, saturation: chroma / brightness, brightness, alpha };
}

/** `#rrggbb`, or `#rrggbbaa`. */
export function toHex(color: Rgba, withAlpha = true): string {
  const bytes = color.slice(0, withAlpha ? 4 : 3).map((channel) => Math.round(channel * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Reads 3, 4, 6 or 8 hex digits. `alpha` stands in where there is none. */
export function fromHex(typed: string, alpha: number): Rgba | undefined {
  const digits = typed.trim().replace(/^(#|0x)/i, "");
  if (!/^([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(digits)) return undefined;
  const pairs = (digits.length > 4 ? digits : digits.replace(/./g, "$&$&")).match(/../g) ?? [];
  const [red = 0, green = 0, blue = 0, own = alpha] = pairs.map(
    (pair) => Number(`0x${pair}`) / 255,
  );
  return [red, green, blue, own];
}
