import assert from "node:assert/strict";
import { test } from "node:test";
import { hasFault, piecesOf, rendered, tokenFor, withToken } from "../src/text/template.ts";

const file = "assets/pl_PL/hud/shop.ftl";
const offering = (count) => ({ catalog: true, file, text: { tokens: [["count", count]] } });

test("a Fluent preview fills in tokens, and marks an unknown one", () => {
  const value = offering("1");
  assert.equal(rendered(value, "{ $count } of { -shop }"), "1 of { -shop }");
  assert.deepEqual(piecesOf(value, "a { $cuont }")[1], {
    type: "unknown",
    text: "{$cuont}",
    name: "cuont",
  });
  assert.equal(withToken(value, "a { $cuont }", "cuont", "count"), "a { $count }");
  assert.deepEqual(
    ["{ $cuont }", tokenFor(value, "count")].map((text) => hasFault(value, text)),
    [true, false],
  );
});
