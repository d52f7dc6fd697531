import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fromHex, toHex, toHsva, toRgba } from "../src/colors/hsv.ts";
import { notationOf } from "../src/colors/notation.ts";

fc.configureGlobal({ seed: 1, numRuns: 300 });

function valuesOf(call, literals, fields) {
  return literals.split(", ").map((literal, at) => ({
    kind: literal.includes(".") ? "float" : "int",
    name: "thing",
    literal,
    source: String(Number(literal)),
    code: `${call}(${literals})`,
    row: { name: "thing", call, part: fields?.[at] ?? String(at) },
  }));
}

const SPELLINGS = [
  [valuesOf("Color::rgb", "1.0, 0.4, 0.0"), "#ff6600ff"],
  [valuesOf("Color::rgb", "255.0, 102.0, 0.0"), "#ff6600ff"],
  [valuesOf("Color::srgb", "5.0, 2.0, 0.0"), "#ff6600ff"],
  [valuesOf("Color::linear_rgb", "1.0, 0.1329, 0.0"), "#ff6600ff"],
  [valuesOf("Color::hsl", "24.0, 1.0, 0.5"), "#ff6600ff"],
  [valuesOf("Color::hsva", "24.0, 1.0, 1.0, 0.2"), "#ff660033"],
  [valuesOf("hsl_to_rgb", "0.5, 1.0, 0.5"), "#00ffffff"],
  [valuesOf("Color::oklch", "0.49931, 0.09866, 250.433"), "#336699ff"],
  [valuesOf("Color::rgba", "255, 102, 0, 0.2"), "#ff660033"],
  [valuesOf("Color::from_argb", "51, 255, 102, 0"), "#ff660033"],
  [valuesOf("Paint", "0, 102, 255", "bgr"), "#ff6600ff"],
  [valuesOf("color", "0xFF6600"), "#ff6600ff"],
  [valuesOf("color", "0xFF660033"), "#ff660033"],
  [valuesOf("Color::from_u32", "0x00FF6600"), "#ff6600ff"],
  [valuesOf("from_argb", "0x33FF6600"), "#ff660033"],
];

test("each notation reads its colour, and writes the same literals", () => {
  for (const [values, hex] of SPELLINGS) {
    const notation = notationOf(values);
    const plains = values.map((value) => value.source);
    assert.equal(toHex(notation.read(plains)), hex, values[0].code);
    assert.deepEqual(notation.write(fromHex(hex, 1)), plains, values[0].code);
  }
});

test("no picked colour changes a notation that is remembered", () => {
  fc.assert(
    fc.property(fc.nat(0xffffffff), fc.constantFrom(...SPELLINGS), (number, [values]) => {
      const before = notationOf(values);
      const plains = before.write(fromHex(`#${number.toString(16).padStart(8, "0")}`, 1));
      const applied = values.map((value, at) => {
        const hex = Number(plains[at])
          .toString(16)
          .padStart(value.literal.length - 2, "0");
        const literal = value.literal.startsWith("0x") ? `0x${hex}` : plains[at];
        return { ...value, literal, source: plains[at] };
      });
      const after = notationOf(applied, before);
      for (const part of ["order", "scale", "shape"]) assert.equal(after[part], before[part]);
    }),
  );
});

test("other numbers get no picker", () => {
  for (const values of [
    valuesOf("vec3", "1.0, 0.4, 0.0"),
    valuesOf("Color::hwb", "210.0, 0.4, 0.5"),
    valuesOf("Color::lch", "0.7, 0.1, 30.0"),
    valuesOf("hsl", "210.0, 40.0, 50.0"),
    valuesOf("color_ramp", "0.5, 0.2, 0.9"),
    valuesOf("ColorCurve::new", "0.5, 0.2, 0.9"),
    valuesOf("mask", "0xFF6600"),
    valuesOf("color_count", "256"),
  ]) {
    assert.equal(notationOf(values), undefined, values[0].code);
  }
});

test("every colour survives the picker and every notation", () => {
  fc.assert(
    fc.property(fc.nat(0xffffff), fc.constantFrom(...SPELLINGS), (number, [values]) => {
      const hex = `#${number.toString(16).padStart(6, "0")}ff`;
      const notation = notationOf(values);
      return toHex(notation.read(notation.write(toRgba(toHsva(fromHex(hex, 1)))))) === hex;
    }),
  );
});
