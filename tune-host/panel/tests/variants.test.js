import assert from "node:assert/strict";
import { test } from "node:test";
import { rebased } from "../src/text/variants.ts";

test("held text changes only the variants that its writer did", () => {
  for (const [base, typed, now, expected] of [
    ["a|b", "A|b", "a|B", "A|B"],
    ["a|b", "A|b", "x|a|b|y", "x|A|b|y"],
    ["a|b|c", "a|b|C", "b|c", "b|C"],
    ["a|b", "A|b", "b|a", "b|A"],
    ["a|b", "a|b|c", "a|B", "a|B|c"],
    ["a|b|c", "a|c", "A|b|c", "A|c"],
    // Both changed one variant.
    ["a|b", "A|b", "x|B", "A|B"],
    ["a|b", "A|b", "b", "A|b"],
    ["a|b", "a", "a|B", "a|B"],
    // The writer's own text has come back.
    ["a|b", "|b|c", "b|c", "|b|c"],
    ["a", "a|b\nc", "a|b\r\nc", "a|b\nc"],
  ]) {
    const merged = rebased(base.split("|"), typed.split("|"), now.split("|"));
    assert.equal(merged.join("|"), expected, `${base} to ${typed} and ${now}`);
  }
});
