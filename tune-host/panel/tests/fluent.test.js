import assert from "node:assert/strict";
import { test } from "node:test";
import { signal } from "@preact/signals";
import { cells } from "../src/state/values.ts";
import { loadFluent } from "../src/text/fluent.ts";
import { hasFault, piecesOf, rendered, tokenFor, withToken } from "../src/text/template.ts";

const file = "assets/pl_PL/hud/shop.ftl";
const COINS =
  "{ $count ->\n    [one] moneta\n    [few] { $count } monety\n   *[many] { $count } monet\n}";
const offering = (count) => ({ catalog: true, file, text: { tokens: [["count", count]] } });

cells.value = Object.entries({ "-shop": "Kram", coins: COINS, "sign.title": "{ -shop }" }).map(
  ([name, value]) => ({
    reported: signal({ catalog: true, file, name, value }),
    draft: signal(null),
  }),
);

test("a Fluent preview has the plurals of its file's language, once its script is loaded", async () => {
  assert.equal(rendered(offering("1"), "{ $count } of { -shop }"), "1 of { -shop }");
  await loadFluent();
  const lines = ["1", "3", "5000"].map((count) => rendered(offering(count), COINS));
  assert.deepEqual(lines, ["moneta", "3 monety", "5000 monet"]);
});

test("a Fluent preview takes terms and other messages from its file", () => {
  assert.equal(rendered(offering("2"), "{ sign.title }:\n{ coins }"), "Kram:\n2 monety");
});

test("a Fluent preview marks an unknown token, and text that does not parse", () => {
  const value = offering("1");
  assert.deepEqual(piecesOf(value, "a { $cuont }")[1], {
    type: "unknown",
    text: "{$cuont}",
    name: "cuont",
  });
  assert.equal(withToken(value, "a { $cuont }", "cuont", "count"), "a { $count }");
  assert.deepEqual(
    ["{ $count", tokenFor(value, "count")].map((text) => hasFault(value, text)),
    [true, false],
  );
});
