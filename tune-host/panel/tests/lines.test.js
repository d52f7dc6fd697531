import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { linesOf } from "../src/code/lines.ts";

test("lines hold all the text but its white space, and every site whole, under the right number", () => {
  const plain = fc.constantFrom("a", " ", "\t", "\n", "\r\n", "🦘", "🦘x".repeat(300));
  const site = fc.constantFrom("1", '"two\nlines"', `"${"y".repeat(700)}"`);
  const piece = fc.oneof(
    plain.map((text) => ({ text })),
    site.map((text) => ({ text, isSite: true })),
    fc.constant(Array(70).fill({ text: "7", isSite: true })),
  );
  const check = (pieces) => {
    let text = "";
    const sites = [];
    for (const one of pieces.flat()) {
      if (one.isSite)
        sites.push([text.length, text.length + one.text.length, `id ${sites.length}`]);
      text += one.text;
    }
    const lines = linesOf({ text, sites });
    const texts = lines.map(({ start, end }) => text.slice(start, end));
    assert.equal(texts.join("").replace(/\s/g, ""), text.replace(/\s/g, ""));
    assert.ok(texts.every((line) => line.isWellFormed() && line.length < 1400));
    assert.deepEqual(
      lines.flatMap((line) => line.sites),
      sites,
    );
    assert.equal(new Set(lines.map((line) => line.key)).size, lines.length);
    for (const { number, start, end, sites } of lines) {
      assert.ok(sites.every((one) => start <= one[0] && one[1] <= end));
      assert.ok(sites.length <= 64);
      if (number) assert.equal(number, text.slice(0, start).split("\n").length);
    }
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), check), { seed: 1, numRuns: 500 });
});
